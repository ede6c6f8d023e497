import { mapValues, isJsonObject, type Json } from '../../base/json.js';
import { fold, letterCases } from '../../base/text/names.js';
import type { Slot } from '../read/slots.js';
import { isTranslated, type ValueOf } from './keys.js';

/** A spreadsheet turns a code into a number only up to this many digits. */
const MOST_DIGITS = 15;

const withoutZeros = (text: string): string => text.replace(/^0+(?=\d+$)/, '');

export const hasText = (slot: Slot): boolean => slot.field.type === 'text' || isTranslated(slot);

function rewritten(valueOf: ValueOf, rewrite: (text: string) => string): ValueOf {
  const plain = (value: Json): Json => {
    if (typeof value === 'string') return rewrite(value);
    return isJsonObject(value) ? mapValues(value, plain) : value;
  };
  return (slot) => (hasText(slot) ? plain(valueOf(slot)) : valueOf(slot));
}

export const inAnyCase = (valueOf: ValueOf): ValueOf => rewritten(valueOf, fold);

/** A key without what typing and spreadsheets change in it: letter case and leading zeros. */
export const asLookAlike = (valueOf: ValueOf): ValueOf =>
  rewritten(valueOf, (text) => withoutZeros(fold(text)));

/** What to search for where a table is too large to read whole. */
export function lookAlikesOf(text: string): string[] {
  if (!/^\d+$/.test(text)) return letterCases(text);
  const digits = withoutZeros(text);
  return Array.from({ length: MOST_DIGITS }, (_, at) => digits.padStart(at + 1, '0'));
}
