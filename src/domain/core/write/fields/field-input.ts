import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { invalidArgument } from '../../../base/errors.js';
import { listInText } from '../../../base/json-text.js';
import { entriesOf, isJsonObject, type Json, type JsonObject } from '../../../base/json.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { isEnum } from '../../../platform/field-kinds.js';
import type { EnumValue } from '../../../ports/builder-api.js';
import type { FieldDefinition } from '../../../ports/schema-api.js';
import {
  entityName,
  jsonObject,
  jsonValue,
  shortText,
  someText,
} from '../../call/argument-types.js';
import { canonical, FIELD_TYPES, fieldTypeNamed, isRelation } from './field-types.js';
import { titleArgument } from './title-argument.js';
import { plainTitle, titleInput, type Localise } from './titles-in-languages.js';

export type ModelField = FieldDefinition & { values?: EnumValue[] | undefined };

export const newEntityName = z
  .string()
  .regex(/^\w{1,30}$/, 'must be 1 to 30 Latin letters, digits or underscores');

export const fieldName = z
  .string()
  .regex(
    /^[A-Za-z_]\w{0,62}$/,
    'must be up to 63 Latin letters, digits or underscores, not starting with a digit',
  );

const wholeValue = (text: string): EnumValue => ({
  value: text.trim(),
  title: plainTitle(text.trim()),
});

/** `high:High` or `low`. A number is no title, and a colon between digits belongs to a time or a ratio. */
function enumValueOf(text: string): EnumValue {
  const [value = '', ...rest] = text.split(':');
  const title = rest.join(':').trim();
  if (/^\d+$/.test(title) || /^[^:]*\d:\d/.test(text)) return wholeValue(text);
  return { value: value.trim(), title: plainTitle(title || value.trim()) };
}

const enumValue = z.union([
  z.string().transform(wholeValue),
  z.strictObject({ value: z.string(), title: titleInput.optional() }),
]);

const valueList = z.union([
  z.string().transform((text) =>
    text
      .split(',')
      .filter((part) => part.trim())
      .map(enumValueOf),
  ),
  z.array(enumValue),
]);

export const enumValuesInput = z
  .preprocess(
    (given) => (typeof given === 'string' ? (listInText(given, 'values') ?? given) : given),
    valueList,
  )
  .refine(
    (values) => values.length <= 5000 && values.every(({ value }) => value !== ''),
    'must be at most 5000 values, none of them blank',
  )
  .refine((values) => {
    const titles = new Map(values.map(({ value, title }) => [value, JSON.stringify(title)]));
    return values.every(({ value, title }) => titles.get(value) === JSON.stringify(title));
  }, 'give one value two titles. A colon starts the title: give a value that has one in a JSON list');

export const switches = z.record(z.string(), z.boolean());

export const LIMITS = {
  isOnlyPositive: z.boolean().optional(),
  default: z.json().optional(),
  minLength: z.int().min(0).optional(),
  maxLength: z.int().min(0).optional(),
  minValue: z.number().optional(),
  maxValue: z.number().optional(),
  decimalPlaces: z.int().min(0).max(20).optional(),
};

export const fieldObject = z.strictObject({
  name: fieldName,
  type: z.string().describe(`One of: ${FIELD_TYPES.map(({ name }) => name).join(', ')}`),
  subType: shortText.optional().describe('For an enum, its group'),
  target: z.string().optional().describe('For a relation, the entity'),
  title: titleInput.optional(),
  required: z.boolean().optional(),
  unique: z.boolean().optional(),
  encrypted: z.boolean().optional(),
  ...LIMITS,
  options: switches.optional(),
  values: enumValuesInput.optional(),
});

/** The spellings of add_field's arguments and of the platform's own schema. */
const ALIASES = new Map(
  Object.entries({
    field_name: 'name',
    field_type: 'type',
    relation_entity: 'target',
    relationTarget: 'target',
    enum_name: 'subType',
    enum_values: 'values',
    sub_type: 'subType',
    max_length: 'maxLength',
    min_length: 'minLength',
    decimal_places: 'decimalPlaces',
    min_value: 'minValue',
    max_value: 'maxValue',
    only_positive: 'isOnlyPositive',
    notNull: 'required',
    defaultValue: 'default',
  }),
);

function withMainKeys(given: Json): Json {
  if (!isJsonObject(given)) return given;
  return Object.fromEntries(
    entriesOf(given).flatMap(([key, value]) =>
      value === null ? [] : [[ALIASES.get(key) ?? key, value]],
    ),
  );
}

function faultOf(field: ModelField, isKnownType: boolean): [string, string] | undefined {
  if (!isKnownType)
    return [
      'type',
      `is no field type.${nearestHint(
        field.type,
        FIELD_TYPES.map(({ name }) => name),
      )}`,
    ];
  if (isRelation(field) && !field.target)
    return ['target', 'is needed (relation_entity): the entity that it points at'];
  if (field.target && !isRelation(field) && ![field.subType, 'Files'].includes(field.target))
    return ['target', 'is for relations only'];
  return field.values && !isEnum(field) ? ['values', 'are for enums only'] : undefined;
}

/** Turns a type as people say it into the platform's. A schema file may hold types that we do not know. */
export function resolveType<Field extends ModelField>(
  field: Field,
  context: z.RefinementCtx,
  anyType = false,
): Field {
  const known = fieldTypeNamed(field.type);
  const resolved = {
    ...field,
    type: known?.type ?? field.type,
    subType: field.subType ?? known?.subType,
  };
  const fault = faultOf(resolved, anyType || known !== undefined);
  if (fault) context.addIssue({ code: 'custom', path: [fault[0]], message: fault[1] });
  return resolved;
}

export function noRepeatedNames(items: { name: string }[], context: z.RefinementCtx): void {
  const seen = new Set<string>();
  items.forEach(({ name }, at) => {
    if (seen.has(name))
      context.addIssue({ code: 'custom', path: [at, 'name'], message: `repeats ${name}` });
    seen.add(name);
  });
}

const fieldInput = z.preprocess(
  withMainKeys,
  fieldObject.transform((field, context) => resolveType(field, context)),
);

export const fieldsArgument = jsonValue
  .transform((given): unknown => [given].flat())
  .pipe(z.array(fieldInput).max(500).superRefine(noRepeatedNames))
  .describe('[{name, type, title?, required?, unique?, target?, values?: "a:A,b:B"}]');

/** add_field's `options_json` holds switches and limits side by side. */
export function splitOptions(given: JsonObject = {}): JsonObject {
  const entries = entriesOf(jsonObject.parse(withMainKeys(given)));
  const isLimit = ([key]: [string, Json]): boolean => key in LIMITS;
  return {
    ...Object.fromEntries(entries.filter(isLimit)),
    options: Object.fromEntries(entries.filter((entry) => !isLimit(entry))),
  };
}

export function parseOrExplain<Value>(shape: z.ZodType<Value>, given: unknown): Value {
  const parsed = shape.safeParse(given);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${toDotPath(path)} ${message.replace(/\.$/, '')}.`);
  throw invalidArgument(faults.join(' '), 'list_field_types shows the types and options.');
}

export const oneFieldArguments = {
  entity_name: entityName,
  field_name: shortText,
  field_type: shortText.describe('See list_field_types'),
  title: titleArgument.optional(),
  relation_entity: shortText.optional().describe('What a relation points at'),
  enum_name: shortText.optional().describe("An enum's group, if it shares one"),
  values: someText.optional().describe('For an enum: high:High,low'),
  options_json: jsonObject.optional().describe('Such as {"searchable":true,"maxLength":50}'),
};

export function fieldOfArguments({
  options_json,
  ...args
}: JsonObject & { options_json?: JsonObject | undefined }): ModelField {
  return parseOrExplain(fieldInput, { ...args, ...splitOptions(options_json) });
}

/** With its titles in the tenant's languages, and an enum in a group of its own unless it names one. */
export function settled<Field extends ModelField>(
  entity: string,
  field: Field,
  localise: Localise,
): Field {
  const values = field.values?.filter(
    ({ value }, at, all) => all.findIndex((other) => other.value === value) === at,
  );
  return {
    ...field,
    ...canonical({
      ...field,
      title: localise(field.title),
      subType: field.subType ?? (isEnum(field) ? `${entity}.${field.name}` : undefined),
    }),
    values: values?.map(({ value, title }) => ({ value, title: localise(title) })),
  };
}

export const NEVER_REQUIRED = 'cannot be set on a custom field itself: it is required per context';
