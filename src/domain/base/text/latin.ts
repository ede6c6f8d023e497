import transliterate from '@sindresorhus/transliterate';
import QuickLRU from 'quick-lru';
import { APOSTROPHES } from './apostrophes.js';

/** The letters that the library reads the Russian way. */
export const UKRAINIAN = Object.entries({
  г: 'h',
  Г: 'H',
  и: 'y',
  И: 'Y',
  й: 'i',
  ї: 'i',
  є: 'ie',
  ю: 'iu',
  я: 'ia',
  щ: 'shch',
  Щ: 'Shch',
});

/** The library goes through its whole table at each call, and a search spells the same names again. */
const spelt = new QuickLRU<string, string>({ maxSize: 2000 });

export function toLatin(text: string): string {
  if (/^[\w ]*$/.test(text)) return text;
  const latin =
    spelt.get(text) ??
    transliterate(text.replace(APOSTROPHES, ''), { customReplacements: UKRAINIAN });
  spelt.set(text, latin);
  return latin;
}
