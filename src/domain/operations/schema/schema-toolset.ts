import { addEnumValues } from './add-enum-values.js';
import { addField } from './add-field.js';
import { addMenuItem } from './add-menu-item.js';
import { applySchema } from './as-code/apply-schema.js';
import { diffSchemas } from './as-code/diff-schemas.js';
import { exportSchema } from './as-code/export-schema.js';
import { convertField } from './convert/convert-field.js';
import { createEntity } from './create-entity.js';
import { createTabularPart } from './create-tabular-part.js';
import { createWorkspace } from './create-workspace.js';
import { listFieldTypes } from './list-field-types.js';
import { setTitleField } from './set-title-field.js';
import { updateEntityOptions } from './update-entity-options.js';
import { updateField } from './update-field.js';

export const SCHEMA_TOOLSET = [
  createEntity,
  createTabularPart,
  addField,
  updateField,
  convertField,
  updateEntityOptions,
  setTitleField,
  addEnumValues,
  listFieldTypes,
  createWorkspace,
  addMenuItem,
  exportSchema,
  diffSchemas,
  applySchema,
] as const;
