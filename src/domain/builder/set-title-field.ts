import { entityName, shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { existingField } from './builder-guards.js';
import { planEntityUpdate } from './plan-entity-update.js';

export const setTitleField = defineOperation({
  name: 'set_title_field',
  summary: "Choose the field that names an entity's records.",
  toolset: 'schema',
  effect: 'change',
  input: { entity_name: entityName, field_name: shortText },
  async plan({ entity_name, field_name }, context) {
    const { name } = await existingField(context, entity_name, field_name);
    return planEntityUpdate(context, entity_name, { titleField: name });
  },
});
