import transliterate from '@sindresorhus/transliterate';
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

export function toLatin(text: string): string {
  // The library goes through its whole table at each call, also for a text that needs none of it.
  if (/^[\w ]*$/.test(text)) return text;
  return transliterate(text.replace(APOSTROPHES, ''), { customReplacements: UKRAINIAN });
}
