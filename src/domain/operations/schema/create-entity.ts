import { defineOperation } from '../../core/call/define-operation.js';
import {
  fieldName,
  fieldsArgument,
  newEntityName,
  switches,
} from '../../core/write/fields/field-input.js';
import { titleArgument } from '../../core/write/fields/title-argument.js';
import { planEntity, titleFieldArguments, titleFieldToAdd } from './plan-entity.js';

export const createEntity = defineOperation({
  name: 'create_entity',
  summary: 'Create an entity with its fields and enum values in one call.',
  toolset: 'schema',
  effect: 'create',
  example: {
    name: 'Samples',
    title: 'Samples',
    fields_json: '{"name":"kind","type":"enum","values":"a"}',
  },
  input: {
    name: newEntityName.describe('Up to 30 Latin letters, digits, _'),
    title: titleArgument,
    title_field_name: fieldName.default('title').describe('Added as text unless among the fields'),
    ...titleFieldArguments,
    fields_json: fieldsArgument.optional(),
    options_json: switches.optional().describe('Such as {"comments":true}'),
  },
  plan: (
    {
      name,
      title,
      title_field_name: titleField,
      fields_json: fields = [],
      options_json: options,
      ...args
    },
    context,
  ) =>
    planEntity(context, {
      name,
      title,
      titleField,
      newTitleField: titleFieldToAdd(titleField, args),
      fields,
      options,
    }),
});
