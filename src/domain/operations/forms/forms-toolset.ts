import { addFieldToForm } from './add-field-to-form.js';
import { createForm } from './create-form.js';
import { formKb } from './form-kb.js';
import { generateFormSchema } from './generate-form-schema.js';
import { getForm } from './get-form.js';
import { listFormFieldTypes } from './list-form-field-types.js';
import { listForms } from './list-forms.js';
import { submitForm } from './submit-form.js';
import { updateFormField } from './update-form-field.js';
import { updateForm } from './update-form.js';
import { validateFormSchema } from './validate-form-schema.js';
import { writeFormDraft } from './write-form-draft.js';

export const FORMS_TOOLSET = [
  listForms,
  getForm,
  createForm,
  updateForm,
  generateFormSchema,
  addFieldToForm,
  updateFormField,
  submitForm,
  listFormFieldTypes,
  formKb,
  validateFormSchema,
  writeFormDraft,
] as const;
