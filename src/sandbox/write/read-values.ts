import * as z from 'zod';
import { badRequest } from '../refusal.js';
import { idShape, isList, isObject, toDate, toTimestamp } from '../scalars.js';
import { isEnum, isToMany, targetOf } from '../schema/model.js';
import type { FieldSpec } from '../schema/model.js';
import type { Table, Values } from '../store/table.js';
import type { Tenant } from '../store/tenant.js';

const emailShape = z.email({ pattern: z.regexes.unicodeEmail });
const uuidShape = z.guid();
const translationsShape = z.record(z.string(), z.string().nullable());
const INT4_LIMIT = 2 ** 31;

function refuse({ name }: FieldSpec, expectation: string): never {
  throw badRequest(`Field "${name}" must be ${expectation}`);
}

function readText(field: FieldSpec, value: unknown): string {
  if (typeof value !== 'string') refuse(field, 'text');
  if (value.includes('\0')) refuse(field, 'free of NUL characters');
  const { minLength, maxLength, subType } = field;
  const length = (): number => Array.from(value).length;
  if (minLength != null && length() < minLength)
    refuse(field, `at least ${minLength} characters long`);
  if (maxLength != null && length() > maxLength)
    refuse(field, `at most ${maxLength} characters long`);
  if (subType === 'email' && !emailShape.safeParse(value).success)
    refuse(field, 'an email address');
  return value;
}

function readNumber(field: FieldSpec, value: unknown): number {
  if (typeof value !== 'number' || !Number.isFinite(value)) refuse(field, 'a number');
  const { type, minValue, maxValue, isOnlyPositive, decimalPlaces } = field;
  const isInt4 = Number.isInteger(value) && value >= -INT4_LIMIT && value < INT4_LIMIT;
  if (type === 'integer' && !isInt4) refuse(field, 'a 32-bit integer');
  if (minValue != null && value < minValue) refuse(field, `at least ${minValue}`);
  if (maxValue != null && value > maxValue) refuse(field, `at most ${maxValue}`);
  if (isOnlyPositive && value < 0) refuse(field, 'positive');
  // PostgreSQL rounds a numeric's decimal digits, a half away from zero. `toFixed` rounds binary ones.
  const places = decimalPlaces ?? 2;
  if (Number(value.toFixed(places)) === value) return value;
  return Number(value.toLocaleString('en', { maximumFractionDigits: places, useGrouping: false }));
}

function readScalar(field: FieldSpec, value: unknown): unknown {
  switch (field.type) {
    case 'text':
      return readText(field, value);
    case 'integer':
    case 'numeric':
      return readNumber(field, value);
    case 'boolean':
      return typeof value === 'boolean' ? value : refuse(field, 'a boolean');
    case 'timestamp':
      return (
        (field.subType === 'date' ? toDate : toTimestamp)(value) ??
        refuse(field, 'an ISO 8601 date')
      );
    case 'uuid':
      return uuidShape.safeParse(value).data?.toLowerCase() ?? refuse(field, 'a UUID');
    case 'icon':
      return typeof value === 'string' || isObject(value) ? value : refuse(field, 'an icon');
    case 'multi-language':
      // Assumed: plain text is taken as the English wording.
      if (typeof value === 'string') return { en: value };
      return translationsShape.safeParse(value).data ?? refuse(field, 'text by language');
    default:
      return value;
  }
}

/** Documented: anything but `{id}`, such as `5` or `"high"`, is accepted and stores nothing. */
function readReference(target: Table, field: FieldSpec, value: unknown): number | null {
  if (!isObject(value) || value.id == null) return null;
  const id = idShape.safeParse(value.id).data ?? refuse(field, 'written as {"id": <integer>}');
  const row = target.get(id);
  if (!row) {
    throw badRequest(
      `Field "${field.name}" refers to ${target.entity.name} ${id}, which does not exist`,
    );
  }
  if (isEnum(field) && field.subType && row.name !== field.subType) {
    refuse(field, `a value of the enum group "${field.subType}"`);
  }
  return id;
}

/** Checks one written value and brings it into stored form. */
export function readValue(tenant: Tenant, field: FieldSpec, value: unknown): unknown {
  if (value === null) return isToMany(field) ? [] : null;
  const targetName = targetOf(field);
  if (targetName === undefined) return readScalar(field, value);
  const target = tenant.table(targetName);
  if (!isToMany(field)) return readReference(target, field, value);
  const items = isList(value) ? value : [value];
  return [...new Set(items.flatMap((item) => readReference(target, field, item) ?? []))];
}

export function readValues(tenant: Tenant, table: Table, written: Values): Values {
  const values: Values = {};
  for (const [name, value] of Object.entries(written)) {
    const field = table.field(name);
    if (field.generated) throw badRequest(`Field "${name}" is read-only`);
    values[name] = readValue(tenant, field, value);
  }
  return values;
}
