import { invalidArgument } from '../../../base/errors.js';
import { isJsonObject, type Json } from '../../../base/json.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { languagesOf } from '../../../core/read/titles.js';
import { plainValue } from '../../../core/write/plain-values.js';
import type { FieldSchema } from '../../../ports/schema-api.js';

function unknownShape(value: Json): never {
  throw invalidArgument(`${quote(value)} has an unknown shape.`, 'Enter it by hand.');
}

const itemsIn = (value: Json): Json[] =>
  [value].flat().filter((item) => item !== null && item !== '');

function textOf(value: Json | undefined, whole: Json): string {
  return typeof value === 'string' || typeof value === 'number'
    ? String(value)
    : unknownShape(whole);
}

/** Assumed: a relation is an id, an object with an `id`, or a list of either. */
export const relatedIds = (value: Json): string[] =>
  itemsIn(value).map((item) => textOf(isJsonObject(item) ? item.id : item, value));

/** Assumed: the same for an enum, where the value's name may stand in for its id. */
export const enumNames = (value: Json, namesById: Map<string, string>): string[] =>
  itemsIn(value).map((item) => {
    if (isJsonObject(item) && typeof item.name === 'string') return item.name;
    const text = textOf(isJsonObject(item) ? item.id : item, value);
    return namesById.get(text) ?? text;
  });

/** Fails with `invalid_argument` for a value that the field cannot hold. */
export async function plainFromV1(
  context: ReadContext,
  field: FieldSchema,
  value: Json,
): Promise<Json> {
  if (value === '' && field.type !== 'text' && field.type !== 'json') return null;
  if (field.type !== 'multi-language' || value === null || typeof value === 'string')
    return plainValue(context, field, value, {});

  const texts = Object.entries(languagesOf(value));
  if (texts.length > 0)
    return Object.fromEntries(texts.map(([locale, text]) => [locale.slice(0, 2), text]));
  return isJsonObject(value) && !Object.values(value).some(Boolean) ? null : unknownShape(value);
}
