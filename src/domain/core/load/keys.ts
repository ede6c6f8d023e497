import type { Json, JsonObject } from '../../base/json.js';
import { APOSTROPHES } from '../../base/text/apostrophes.js';
import { isOpaque, isToMany } from '../../platform/field-kinds.js';
import { valueIn, type Slot } from '../read/slots.js';
import { languagesOf, textsOf } from '../read/titles.js';
import { comparable } from '../write/same-value.js';
import type { Draft } from './drafts.js';

export type ValueOf = (slot: Slot) => Json;

export const inDraft =
  ({ values }: Draft): ValueOf =>
  (slot) =>
    values.get(slot) ?? null;
export const inRecord =
  (record: JsonObject): ValueOf =>
  (slot) =>
    valueIn(record, slot);

/** Text as a key compares it. */
export const keyText = (text: string): string => text.trim().replace(APOSTROPHES, "'");

export const isTranslated = ({ field }: Slot): boolean => field.type === 'multi-language';

export const canBeKey = (slot: Slot): boolean =>
  !isToMany(slot.field) && !slot.field.isEncrypted && (!isOpaque(slot.field) || isTranslated(slot));

/** The tenant lets no two records share a value in it. */
export const isUnique = (slot: Slot): boolean =>
  (slot.field.definition.unique === true || slot.name === 'id' || slot.field.type === 'serial') &&
  canBeKey(slot) &&
  !isTranslated(slot);

/** Nothing, for an empty value. Text by language is known by each of its translations. */
function partsOf(slot: Slot, value: Json): Json[] {
  const parts = isTranslated(slot) ? textsOf(value) : [comparable(slot.field, value)];
  return parts
    .map((part) => (typeof part === 'string' ? keyText(part) : part))
    .filter((part) => part !== null && part !== '');
}

export const isFilled = (slot: Slot, valueOf: ValueOf): boolean =>
  partsOf(slot, valueOf(slot)).length > 0;

/** `which` keeps the keys of one table apart. */
export const wholeKey = (key: Slot[], valueOf: ValueOf, which = 0): string =>
  JSON.stringify([which, ...key.map((slot) => partsOf(slot, valueOf(slot)).sort())]);

/** One for each translation, so that a row meets every record that shares a text with it. */
export function looseKeys(key: Slot[], valueOf: ValueOf): string[] {
  const all = key.map((slot) => partsOf(slot, valueOf(slot)));
  if (all.every((parts) => parts.length === 0)) return [];
  if (all.every((parts) => parts.length < 2)) return [JSON.stringify(all)];
  let spellings: Json[][] = [[]];
  for (const parts of all) {
    const ways = parts.length === 0 ? [[]] : [...new Set(parts)].map((part) => [part]);
    spellings = ways.flatMap((way) => spellings.map((start) => [...start, way]));
  }
  return spellings.map((spelling) => JSON.stringify(spelling));
}

/** Whether two keys differ in a language that both have. */
export const disagree = (key: Slot[], ours: ValueOf, theirs: ValueOf): boolean =>
  key.filter(isTranslated).some((slot) => {
    const other = languagesOf(theirs(slot));
    return Object.entries(languagesOf(ours(slot))).some(
      ([language, text]) => keyText(other[language] ?? text) !== keyText(text),
    );
  });
