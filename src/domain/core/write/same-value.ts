import { stringify } from 'safe-stable-stringify';
import { idOf, idsIn, isJsonObject, type Json } from '../../base/json.js';
import { readDecimal } from '../../base/text/numbers.js';
import { isDateOnly, isNumber, isTime, isToMany, isToOne } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { languagesOf } from '../read/titles.js';
import { exactNumber } from '../read/with-numbers.js';

/** A value as it was read, in the form that writes it back. */
export function writableValue(field: FieldSchema, value: Json | undefined = null): Json {
  if (isToMany(field)) return idsIn(value).map((id) => ({ id }));
  if (value === null) return null;
  if (isToOne(field)) return { id: idOf(value) };
  if (isNumber(field)) return exactNumber(value);
  return field.type === 'multi-language' && isJsonObject(value) ? languagesOf(value) : value;
}

export function comparable(field: FieldSchema, value: Json | undefined = null): Json {
  if (isToMany(field)) return idsIn(value).sort((a, b) => a - b);
  if (typeof value === 'string' && isTime(field))
    return isDateOnly(field) ? value.slice(0, 10) : Date.parse(value);
  return typeof value === 'string' && isNumber(field)
    ? (readDecimal(value) ?? value)
    : writableValue(field, value);
}

/** Whether the tenant would store both alike: it rounds, and spells times and numbers its own way. */
export function isSameValue(field: FieldSchema, a: Json | undefined, b: Json | undefined): boolean {
  const [first, second] = [comparable(field, a), comparable(field, b)];
  if (field.type !== 'numeric' || typeof first !== 'number' || typeof second !== 'number')
    return stringify(first) === stringify(second);
  // A hair over half of the last place, since a half may be rounded either way.
  return Math.abs(first - second) < 0.5001 * 10 ** -decimalPlacesOf(field);
}

export const decimalPlacesOf = ({ definition }: FieldSchema): number =>
  definition.decimalPlaces ?? 2;

const ROUNDERS = new Map<number, Intl.NumberFormat>();

/** A number as its field will hold it. A database rounds the decimal digits, and a half away from zero. */
export function asStored(field: FieldSchema, value: number): number {
  if (field.type !== 'numeric') return value;
  const places = decimalPlacesOf(field);
  if (Number(value.toFixed(places)) === value) return value;
  const options = { maximumFractionDigits: places, useGrouping: false };
  const rounder = ROUNDERS.get(places) ?? new Intl.NumberFormat('en', options);
  ROUNDERS.set(places, rounder);
  return Number(rounder.format(value)) || 0;
}

/** A double holds 15 digits for sure, so what differs past them is the noise of a formula. */
export const losesDigits = (field: FieldSchema, value: number): boolean =>
  asStored(field, value) !== value && asStored(field, value) !== Number(value.toPrecision(15));
