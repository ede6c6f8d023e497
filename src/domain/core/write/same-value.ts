import { stringify } from 'safe-stable-stringify';
import { idOf, isJsonObject, type Json } from '../../base/json.js';
import { readDecimal } from '../../base/text/numbers.js';
import { isDateOnly, isNumber, isTime, isToMany, isToOne } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { languagesOf } from '../read/titles.js';
import { exactNumber } from '../read/with-numbers.js';
import { idsIn } from './to-many-change.js';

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
  return Math.abs(first - second) < 0.5001 * 10 ** -(field.definition.decimalPlaces ?? 2);
}
