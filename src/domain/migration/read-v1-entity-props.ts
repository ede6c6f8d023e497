import { shownTitle } from '../builder/titles-in-languages.js';
import { legacyId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';

export const readV1EntityProps = defineOperation({
  name: 'read_v1_entity_props',
  summary: 'List the fields of a Suppa 1.0 entity.',
  toolset: 'migration',
  effect: 'read',
  input: { entity_id: legacyId.describe('From read_v1_entities') },
  run: async ({ entity_id }, context) =>
    (await (await context.legacy()).props(entity_id)).map((prop) => ({
      ...prop,
      title: shownTitle(prop.title),
    })),
});
