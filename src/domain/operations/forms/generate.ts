import { invalidArgument } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import { labelField } from '../../core/read/titles.js';
import { existingField } from '../../core/write/fields/builder-checks.js';
import { sortedTitle } from '../../core/write/fields/field-types.js';
import { localiser, plainTitle } from '../../core/write/fields/titles-in-languages.js';
import {
  isDateOnly,
  isEnum,
  isHtmlText,
  isNumber,
  isTime,
  isToMany,
  isWholeNumber,
  targetOf,
} from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { laidOut } from './layout.js';

const SELECT_OPTIONS = { valueIsObject: true, usePreLoadItemsFunction: true };

const PERSON_FIELDS = ['firstName', 'lastName', 'fullName', 'avatar', 'position'];

const SIMPLE_ELEMENTS = new Map(
  Object.entries({
    boolean: 'toogle',
    json: 'json',
    icon: 'icon',
    file: 'files',
    'multi-file': 'files',
    'one-to-many': 'table',
    uuid: 'text',
    'multi-language': 'text',
  }),
);

async function selectFor(
  { schemas }: ReadContext,
  field: FieldSchema,
  target: string,
): Promise<JsonObject> {
  const items = isEnum(field)
    ? {
        enum_id: field.subType,
        targetType: 'internal',
        targetEntityName: 'Enums',
        targetValueField: 'id',
        targetLabelField: 'title',
      }
    : {
        targetEntityName: target,
        targetValueField: 'id',
        targetLabelField: (await labelField(field, schemas)) ?? 'id',
      };
  return {
    type: target === 'Users' ? 'userSelect' : 'select',
    items,
    options: { ...SELECT_OPTIONS, multiple: isToMany(field) },
    ...(target === 'Users' && { additionalRequestFields: PERSON_FIELDS }),
  };
}

async function controlFor(context: ReadContext, field: FieldSchema): Promise<JsonObject> {
  const [simple, target] = [SIMPLE_ELEMENTS.get(field.type), targetOf(field)];
  if (simple === 'files') return { type: simple, options: { multiple: isToMany(field) } };
  if (simple !== undefined) return { type: simple };
  if (target !== undefined) return selectFor(context, field, target);
  if (isTime(field)) return { type: 'date', typeDate: isDateOnly(field) ? 'date' : 'dateTime' };
  if (isHtmlText(field)) return { type: 'richtext' };
  if (!isNumber(field) && field.type !== 'text')
    context.note(
      forAgent(
        'interpreted',
        `${field.name} is of the unknown type ${field.type}, and got a text box.`,
      ),
    );
  return {
    type: 'text',
    inputType: isNumber(field) ? 'number' : field.subType === 'email' ? 'email' : 'text',
  };
}

function rulesFor(field: FieldSchema): string[] {
  const {
    required,
    isOnlyPositive,
    minLength,
    maxLength,
    minValue: min,
    maxValue: max,
    decimalPlaces = 2,
  } = field.definition;
  const flags = {
    required,
    email: field.subType === 'email',
    numeric: isNumber(field),
    isOnlyPositive,
  };
  const limits = {
    minLength,
    maxLength,
    min,
    max,
    decimalPlaces: isNumber(field) ? (isWholeNumber(field) ? 0 : decimalPlaces) : undefined,
  };
  return [
    ...Object.entries(flags).flatMap(([rule, applies]) => (applies ? [rule] : [])),
    ...Object.entries(limits).flatMap(([rule, limit]) =>
      limit === undefined ? [] : [`${rule}:${limit}`],
    ),
  ];
}

export async function elementFor(context: PlanContext, field: FieldSchema): Promise<JsonObject> {
  const label = sortedTitle(field.title) ?? (await localiser(context))(plainTitle(field.name));
  const rules = rulesFor(field);
  return {
    fieldId: field.name,
    name: field.name,
    label,
    ...(await controlFor(context, field)),
    ...(rules.length > 0 && { rules }),
    ...(field.definition.options?.readOnly && { disabled: true }),
  };
}

/** The named fields, or else those that the tenant's people made. */
export async function generateLayout(
  context: PlanContext,
  entity: string,
  names: string[] | undefined,
  columns: number,
): Promise<JsonObject[]> {
  const fields = names
    ? await Promise.all([...new Set(names)].map((name) => existingField(context, entity, name)))
    : (await context.schemas.of(entity, { fresh: true })).fields.filter(
        ({ isClientField }) => isClientField,
      );
  if (fields.length === 0)
    throw invalidArgument(
      `${entity} has only the platform's own fields.`,
      'Name those you want in fields.',
    );
  return laidOut(await Promise.all(fields.map((field) => elementFor(context, field))), columns);
}
