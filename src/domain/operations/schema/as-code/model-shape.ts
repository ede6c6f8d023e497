import * as z from 'zod';
import { nearest, unlikeness } from '../../../base/text/nearest.js';
import { ENTITY_OPTIONS } from '../../../core/write/fields/builder-checks.js';
import {
  fieldName,
  fieldObject,
  NEVER_REQUIRED,
  noRepeatedNames,
  resolveType,
  type ModelField,
} from '../../../core/write/fields/field-input.js';
import { FIELD_OPTIONS, isRelation } from '../../../core/write/fields/field-types.js';
import { titleInput } from '../../../core/write/fields/titles-in-languages.js';
import { isEnum } from '../../../platform/field-kinds.js';

export const SCHEMA_VERSION = 1;

const MOST_UNLIKE_A_SLIP = 0.2;

/** A tenant may have options that we do not know, so only a near miss is refused. */
function refuseSlip(
  option: string,
  known: string[],
  path: PropertyKey[],
  context: z.RefinementCtx,
): void {
  const meant = nearest(option, known);
  if (meant !== undefined && meant !== option && unlikeness(option, meant) <= MOST_UNLIKE_A_SLIP)
    context.addIssue({ code: 'custom', path, message: `is no option. The nearest is "${meant}"` });
}

function checked<Field extends ModelField>(field: Field, context: z.RefinementCtx): Field {
  for (const option of Object.keys(field.options ?? {}))
    refuseSlip(option, FIELD_OPTIONS, ['options', option], context);
  if ((field.default ?? null) !== null && (isEnum(field) || isRelation(field)))
    context.addIssue({
      code: 'custom',
      path: ['default'],
      message: 'would be an id, which a schema file cannot hold. Set it with update_field',
    });
  return field;
}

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
  .transform((field, context) => checked(resolveType(field, context), context));

const entityShape = z.strictObject({
  name: z.string().regex(/^\w{1,100}$/, 'must be Latin letters, digits or underscores'),
  system: z.boolean().optional(),
  title: titleInput.optional(),
  parent: z.string().optional(),
  titleField: z.string().optional(),
  options: z
    .array(
      z.string().superRefine((option, context) => {
        refuseSlip(option, ENTITY_OPTIONS, [], context);
      }),
    )
    .default([]),
  fields: z
    .array(
      fieldObject.transform((field, context) =>
        checked(resolveType(field, context, true), context),
      ),
    )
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
