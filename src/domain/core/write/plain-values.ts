import { invalidArgument } from '../../base/errors.js';
import { isJsonObject, textAt, type Json } from '../../base/json.js';
import { proseToHtml, toHtml } from '../../base/text/html.js';
import { Losses } from '../../base/text/losses.js';
import { isUnsafeNumber, readDecimal } from '../../base/text/numbers.js';
import { quote } from '../../base/text/quote.js';
import { dateOf, endOf, toInstant } from '../../base/time/calendar.js';
import { isDateOnly, isHtmlText, isWholeNumber } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { languagesOf } from '../read/titles.js';

export interface Existing {
  /** The field's value now. Undefined for a new record, and left out for a file's cell. */
  current?: Json | undefined;
  /** Patch a json value one level deep instead of replacing it. */
  merge?: boolean | undefined;
  /** Not for a file's cell, since an export must import back unchanged. */
  readsMarkdown?: boolean;
}

function mismatch(field: FieldSchema, given: Json, expected: string): never {
  throw invalidArgument(
    `${field.name} takes ${expected}, but the value is ${quote(given)}.`,
    'Correct the value; null clears a field.',
  );
}

function toNumber(field: FieldSchema, given: Json): number {
  const number = typeof given === 'string' ? readDecimal(given) : given;
  const isWhole = isWholeNumber(field);
  if (typeof number === 'number' && !isUnsafeNumber(number)) {
    if (!isWhole || Number.isInteger(number)) return number;
  }
  return mismatch(field, given, isWhole ? 'a whole number' : 'a plain decimal such as 1250.5');
}

function toTime(field: FieldSchema, given: Json, { calendar }: ReadContext): string {
  if (typeof given !== 'string') return mismatch(field, given, 'a date or a time as text');
  const moment = calendar.read(given, field.name);
  if (isDateOnly(field)) return dateOf(moment);
  // Work that is due on a day is not late until the day is over.
  return field.name === 'deadline' ? endOf(moment) : toInstant(moment.start);
}

export const isAppend = (given: Json | undefined): given is { append: string } =>
  isJsonObject(given) && typeof given.append === 'string' && Object.keys(given).length === 1;

async function toText(
  context: ReadContext,
  field: FieldSchema,
  given: Json,
  existing: Existing,
): Promise<string> {
  if (isAppend(given)) {
    const [old = '', more] = [
      textAt(existing.current),
      await toText(context, field, given.append, existing),
    ];
    return old === '' || isHtmlText(field) ? old + more : `${old}\n${more}`;
  }
  if (typeof given !== 'string' && typeof given !== 'number')
    return mismatch(field, given, 'text, or {"append": text}');
  if (!isHtmlText(field) || given === '') return String(given);
  const losses = new Losses();
  const html = await (existing.readsMarkdown ? proseToHtml : toHtml)(String(given), losses);
  losses.notices(field.name, existing.readsMarkdown === true).forEach(context.note);
  if (html.trim() !== '') return html;
  throw invalidArgument(
    `${field.name} is HTML that holds nothing once scripts and the like are removed.`,
    'To store markup as text, start it with a word. null clears the field.',
  );
}

function toJson(field: FieldSchema, given: Json, { current = null, merge }: Existing): Json {
  if (!merge || current === null) return given;
  if (isJsonObject(current) && isJsonObject(given)) return { ...current, ...given };
  throw invalidArgument(
    `merge joins two objects, but ${field.name} would join ${quote(current)} and ${quote(given)}.`,
    'Leave merge out to replace the value.',
  );
}

/** A value for a field that is no relation, as it will be stored. */
export async function plainValue(
  context: ReadContext,
  field: FieldSchema,
  given: Json,
  existing: Existing,
): Promise<Json> {
  if (given === null || field.isList) return given;
  switch (field.type) {
    case 'text':
      return toText(context, field, given, existing);
    case 'integer':
    case 'serial':
    case 'numeric':
      return toNumber(field, given);
    case 'boolean':
      return (
        [true, false].find((truth) => given === truth || given === String(truth)) ??
        mismatch(field, given, 'true or false')
      );
    case 'timestamp':
      return toTime(field, given, context);
    case 'json':
      return toJson(field, given, existing);
    case 'multi-language':
      return typeof given === 'string'
        ? { ...languagesOf(existing.current), [context.language]: given }
        : given;
    default:
      return given;
  }
}
