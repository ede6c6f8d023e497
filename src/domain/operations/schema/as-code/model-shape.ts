import * as z from 'zod';
import { isJsonObject, type Json } from '../../../base/json.js';
import { nearest, unlikeness } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import { textsOf } from '../../../core/read/titles.js';
import { ENTITY_OPTIONS } from '../../../core/write/fields/builder-checks.js';
import {
  fieldName,
  fieldObject,
  NEVER_REQUIRED,
  noRepeatedNames,
  resolveType,
  type ModelField,
} from '../../../core/write/fields/field-input.js';
import { FIELD_OPTIONS } from '../../../core/write/fields/field-types.js';
import { titleInput } from '../../../core/write/fields/titles-in-languages.js';
import {
  menuName,
  pointsAtRecords,
  workspaceKey,
  type ModelMenuItem,
  type ModelOwnField,
} from './model.js';

export const SCHEMA_VERSION = 2;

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
  return pointsAtRecords(field) && (field.default ?? null) !== null
    ? { ...field, default: namedDefault(field, context) }
    : field;
}

/** The value or the title that a default names. A list, for a field that holds several. */
function namedDefault(field: ModelField, context: z.RefinementCtx): Json | undefined {
  const refuse = (message: string): void => {
    context.addIssue({ code: 'custom', path: ['default'], message });
  };
  const given = [field.default].flat();
  const names = given.flatMap((one) => (isJsonObject(one) ? [] : textsOf(one)));
  const stranger = names.find((name) => field.values?.every(({ value }) => value !== name));
  const holdsOne = ['enum', 'many-to-one'].includes(field.type);
  if (names.length < given.length) refuse("must be an enum's value or a record's title, not an id");
  else if (stranger !== undefined) refuse(`is ${quote(stranger)}, which is not among its values`);
  else if (holdsOne && names.length > 1) refuse('must be one value');
  return holdsOne || names.length === 0 ? names[0] : names.toSorted();
}

function noRepeats<Item>(keyOf: (item: Item) => string) {
  return (items: Item[], context: z.RefinementCtx): void => {
    noRepeatedNames(
      items.map((item) => ({ name: keyOf(item) })),
      context,
    );
  };
}

/** One stored column cannot become two fields. */
function noSharedPast(fields: ModelOwnField[], context: z.RefinementCtx): void {
  const taken = new Set(fields.map(({ name }) => name));
  fields.forEach(({ renamedFrom }, at) => {
    if (renamedFrom === undefined) return;
    if (taken.has(renamedFrom))
      context.addIssue({
        code: 'custom',
        path: [at, 'renamedFrom'],
        message: `is ${renamedFrom}, which the file uses for a field already`,
      });
    taken.add(renamedFrom);
  });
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
      fieldObject
        .extend({ renamedFrom: fieldName.optional().describe('Renames that field in place') })
        .transform((field, context) => checked(resolveType(field, context, true), context)),
    )
    .superRefine(noSharedPast)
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

const formKey = z.string().optional().describe("A form's alias, or else Entity/name");

const workspaceShape = z.strictObject({
  name: z.string(),
  alias: z.string().optional(),
  defaultRoute: z.string().optional(),
  sidebarForm: formKey,
  filterForm: formKey,
});

const menuShape: z.ZodType<ModelMenuItem[]> = z
  .array(
    z.strictObject({
      name: titleInput,
      href: z.string().optional(),
      icon: z.string().optional(),
      order: z.number().optional(),
      type: z.string().optional(),
      isActive: z.boolean().optional(),
      form: formKey,
      roles: z.array(z.string()).optional(),
      items: z.lazy(() => menuShape).optional(),
    }),
  )
  .max(2000)
  .superRefine(noRepeats(menuName));

const nodeId = z.union([z.string(), z.number().transform(String)]);

const graphShape = z.strictObject({
  nodes: z
    .array(
      z
        .object({
          id: nodeId,
          type: z.string(),
          parameters: z.record(z.string(), z.json()).default({}),
        })
        .catchall(z.json()),
    )
    .superRefine(noRepeats(({ id }) => id)),
  edges: z
    .array(
      z
        .object({ source: nodeId, output: nodeId, target: nodeId, input: z.int().default(0) })
        .catchall(z.json()),
    )
    .default([]),
  settings: z.json().optional(),
});

const automationShape = z.strictObject({
  name: z.string(),
  description: z.string().optional(),
  graph: graphShape.optional(),
});

/** A schema file, and a declaration of custom fields, which is one with less in it. */
export const modelShape = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal([1, SCHEMA_VERSION], 'must be 1 or 2, the only ones that this release reads'),
  leftOut: z
    .record(z.string(), z.array(z.string()))
    .optional()
    .describe('What a partial export does not hold. It is only for the reader'),
  entities: z.array(entityShape).max(2000).superRefine(noRepeatedNames),
  forms: z.array(formShape).max(5000).optional(),
  workspaces: z.array(workspaceShape).max(2000).superRefine(noRepeats(workspaceKey)).optional(),
  menus: menuShape.optional(),
  automations: z.array(automationShape).max(2000).superRefine(noRepeatedNames).optional(),
});
