import { entityName } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { generateLayout } from './generate.js';
import { fieldNames, gridColumns } from './stored-form.js';

export const generateFormSchema = defineOperation({
  name: 'generate_form_schema',
  summary: "Lay an entity's fields out as form elements, without saving them.",
  toolset: 'forms',
  effect: 'read',
  example: { entity_name: 'Companies' },
  input: { entity_name: entityName, columns: gridColumns.default(2), fields: fieldNames },
  run: ({ entity_name, fields, columns }, context) =>
    generateLayout(context, entity_name, fields, columns),
});
