import { shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { shownTitle } from '../../core/write/fields/titles-in-languages.js';
import { entityIdOf } from './find-in-v1.js';

export const readV1EntityProps = defineOperation({
  name: 'read_v1_entity_props',
  summary: 'List the fields of a Suppa 1.0 entity.',
  toolset: 'migration',
  effect: 'read',
  needs: ['v1'],
  example: { entity_id: 'SmartUser' },
  input: { entity_id: shortText.describe('Its id, name or alias') },
  aliases: { entity: 'entity_id' },
  async run({ entity_id }, context) {
    const legacy = await context.legacy();
    const props = await legacy.props(await entityIdOf(legacy, entity_id.trim()));
    return props.map((prop) => ({ ...prop, title: shownTitle(prop.title) }));
  },
});
