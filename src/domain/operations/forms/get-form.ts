import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { readForm } from './stored-form.js';

export const getForm = defineOperation({
  name: 'get_form',
  summary: 'Get a form with its layout, which is in data.formShema or in schema.',
  toolset: 'forms',
  effect: 'read',
  example: { form_id: 1 },
  input: { form_id: recordId },
  run: async ({ form_id }, context) => (await readForm(context, form_id)).stored,
});
