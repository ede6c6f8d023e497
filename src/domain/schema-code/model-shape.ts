import * as z from 'zod';
import { fieldName, fieldObject, noRepeatedNames, resolveType } from '../builder/field-input.js';
import { titleInput } from '../builder/titles-in-languages.js';
import { NEVER_REQUIRED } from '../custom-fields/plan-add-custom.js';

export const SCHEMA_VERSION = 1;

const contextShape = z
  .strictObject({
    field: fieldName,
    value: z.union([z.string(), z.number().transform(String)]).optional(),
    title: z
      .string()
      .optional()
      .describe('For a relation, the title of the record instead of its id'),
    required: z.boolean().optional(),
  })
  .refine(
    ({ value, title }) => (value === undefined) !== (title === undefined),
    'needs either value or title',
  );

const customFieldShape = fieldObject
  .extend({
    required: z.literal(false, NEVER_REQUIRED).optional(),
    contexts: z.array(contextShape).min(1),
  })
  .transform((field, context) => resolveType(field, context));

const entityShape = z.strictObject({
  name: z.string().regex(/^\w{1,100}$/, 'must be Latin letters, digits or underscores'),
  system: z.boolean().optional(),
  title: titleInput.optional(),
  parent: z.string().optional(),
  titleField: z.string().optional(),
  options: z.array(z.string()).default([]),
  fields: z
    .array(fieldObject.transform((field, context) => resolveType(field, context, true)))
    .superRefine(noRepeatedNames)
    .default([]),
  customFields: z.array(customFieldShape).superRefine(noRepeatedNames).default([]),
});

const formShape = z.strictObject({
  name: z.string(),
  alias: z.string().optional(),
  type: z.string().optional(),
  entity: z.string().optional(),
  isPublic: z.boolean().optional(),
  data: z.json().optional(),
  schema: z.json().optional(),
});

/** A schema file, and a declaration of custom fields, which is one with less in it. */
export const modelShape = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(
    SCHEMA_VERSION,
    `must be ${SCHEMA_VERSION}, the only one that this release reads`,
  ),
  entities: z.array(entityShape).max(2000).superRefine(noRepeatedNames),
  forms: z.array(formShape).max(5000).optional(),
});
