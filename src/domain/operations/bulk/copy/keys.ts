import type { Json } from '../../../base/json.js';
import { APOSTROPHES } from '../../../base/text/apostrophes.js';
import type { Slot } from '../../../core/read/slots.js';
import { languagesOf } from '../../../core/read/titles.js';
import { comparable } from '../../../core/write/same-value.js';
import { isToOne } from '../../../platform/field-kinds.js';

export interface Key {
  whole: string;
  /** For a key with multi-language text, the key in each language alone. */
  byLanguage: string[];
}

const plain = (part: Json): Json =>
  typeof part === 'string' ? part.trim().replace(APOSTROPHES, "'") : part;

const isTranslated = ({ field }: Slot): boolean => field.type === 'multi-language';

function partOf(slot: Slot, value: Json): Json {
  if (isToOne(slot.field) && typeof value === 'string') return value;
  if (!isTranslated(slot)) return plain(comparable(slot.field, value));
  const texts = Object.entries(languagesOf(value)).sort(([a], [b]) => (a < b ? -1 : 1));
  return texts.length > 0 ? texts.map(([language, text]) => [language, plain(text)]) : null;
}

/** Nothing, where all of it is empty. Text in place of a relation stands for a record that is yet to be made. */
export function keyOf(slots: Slot[], valueOf: (slot: Slot) => Json): Key | undefined {
  const parts = slots.map((slot) => partOf(slot, valueOf(slot)));
  if (parts.every((part) => part === null || part === '')) return undefined;

  const translated = slots.filter(isTranslated).map((slot) => languagesOf(valueOf(slot)));
  const shared = Object.keys(translated[0] ?? {}).filter((language) =>
    translated.every((texts) => language in texts),
  );
  const inOne = (language: string): Json[] =>
    slots.map((slot, at) =>
      isTranslated(slot)
        ? plain(languagesOf(valueOf(slot))[language] ?? null)
        : (parts[at] ?? null),
    );
  return {
    whole: JSON.stringify(parts),
    byLanguage: shared.map((language) => language + JSON.stringify(inOne(language))),
  };
}

const languageOf = (key: string): string => key.slice(0, key.indexOf('['));

/** Whether two keys, each given by language, differ in a language that both have. */
export const disagree = (ours: string[], theirs: string[]): boolean =>
  ours.some((one) =>
    theirs.some((other) => one !== other && languageOf(one) === languageOf(other)),
  );

/** Ids by key. Nearly every key has one id, and a list for each would double the memory. */
export class KeyIndex {
  private readonly ids = new Map<string, number | number[]>();

  add(key: string, id: number): void {
    const known = this.ids.get(key);
    if (Array.isArray(known)) known.push(id);
    else this.ids.set(key, known === undefined ? id : [known, id]);
  }

  get(key: string): number[] {
    const known = this.ids.get(key) ?? [];
    return Array.isArray(known) ? known : [known];
  }
}
