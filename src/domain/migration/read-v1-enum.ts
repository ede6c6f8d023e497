import { legacyId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';

export const readV1Enum = defineOperation({
  name: 'read_v1_enum',
  summary: 'List the values of a Suppa 1.0 custom enum, deleted ones too.',
  toolset: 'migration',
  effect: 'read',
  input: { enum_id: legacyId.describe('From read_v1_entity_props') },
  run: async ({ enum_id }, context) => (await context.legacy()).enumValues(enum_id),
});
