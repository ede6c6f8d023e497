import { entityName, shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { fieldsArgument, newEntityName } from './field-input.js';
import { planEntity } from './plan-entity.js';

export const createTabularPart = defineOperation({
  name: 'create_tabular_part',
  summary: "Create a table of rows that an entity's records own, such as order lines.",
  toolset: 'schema',
  effect: 'create',
  input: {
    entity_name: entityName,
    name: newEntityName,
    title: shortText,
    fields_json: fieldsArgument.optional(),
  },
  plan({ entity_name: parent, name, title, fields_json: fields = [] }, context) {
    const titleField = fields.find(({ type }) => type === 'text')?.name;
    return planEntity(context, { name, title, parent, fields, titleField });
  },
});
