import { shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { enumIdOf } from './find-in-v1.js';

export const readV1Enum = defineOperation({
  name: 'read_v1_enum',
  summary: 'List the values of a Suppa 1.0 custom enum, deleted ones too.',
  toolset: 'migration',
  effect: 'read',
  needs: ['v1'],
  example: { enum_id: '9b2f4e68-d713-40c5-86ea-3c5d7f1a2b94' },
  input: { enum_id: shortText.describe('From read_v1_entity_props, or its name') },
  aliases: { enum: 'enum_id' },
  async run({ enum_id }, context) {
    const legacy = await context.legacy();
    return legacy.enumValues(await enumIdOf(legacy, enum_id.trim()));
  },
});
