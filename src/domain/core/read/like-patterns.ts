import { APOSTROPHES } from '../../base/text/names.js';
import { anyOf, where, type Filter } from '../../platform/filters.js';

/** Each of its letters costs two conditions. */
const LONGEST_RECASED = 16;

/** Text that `like` matches as it stands, but for any kind of apostrophe. */
export function likeLiteral(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&').replace(APOSTROPHES, '_');
}

const withCapital = (text: string, at: number): string =>
  text.slice(0, at) + text.charAt(at).toUpperCase() + text.slice(at + 1);

/**
 * Whether `like` ignores case is unknown, so the usual spellings are all sent. A name may also have a
 * capital within, as in "McDonald" and "iPhone".
 */
export function holdsWord(field: string, word: string, isName = false): Filter {
  const lower = word.toLowerCase();
  const usual = [lower, withCapital(lower, 0)];
  const places = isName && lower.length <= LONGEST_RECASED ? lower.length : 0;
  const inner = Array.from({ length: places }, (_, at) => usual.map((one) => withCapital(one, at)));
  const spellings = [...new Set([word, ...usual, word.toUpperCase(), ...inner.flat()])];
  return anyOf(...spellings.map((spelling) => where(field, 'like', `%${likeLiteral(spelling)}%`)));
}
