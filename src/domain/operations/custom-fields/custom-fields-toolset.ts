import { addCustomField } from './add-custom-field.js';
import { addCustomFieldsBatch } from './add-custom-fields-batch.js';
import { applyCustomFields } from './apply-custom-fields.js';
import { linkCustomField } from './link-custom-field.js';
import { removeCustomField } from './remove-custom-field.js';
import { resolveCustomFields } from './resolve-custom-fields.js';
import { restoreCustomField } from './restore-custom-field.js';

export const CUSTOM_FIELDS_TOOLSET = [
  resolveCustomFields,
  addCustomField,
  addCustomFieldsBatch,
  linkCustomField,
  removeCustomField,
  restoreCustomField,
  applyCustomFields,
] as const;
