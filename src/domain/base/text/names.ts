import { APOSTROPHES } from './apostrophes.js';

export { APOSTROPHES };

/** A name without the differences that people do not mean: case, spacing, kind of apostrophe. */
export function fold(name: string): string {
  return name.normalize('NFC').toLowerCase().replace(APOSTROPHES, "'").replace(/\s+/g, ' ').trim();
}

/** The usual ways to type a name, since a tenant compares text exactly. */
export function letterCases(name: string): string[] {
  const lower = name.toLowerCase();
  const capitalised = (start: RegExp): string =>
    lower.replace(start, (letter) => letter.toUpperCase());
  return [
    name,
    name.trim(),
    lower,
    name.toUpperCase(),
    capitalised(/^./u),
    capitalised(/(?<=^|[\s-])./gu),
  ];
}

/** The one spelling of the caller that can be no part of a name, so a search and an import take it too. */
export const AT_ME = '@me';

export function meansMe(name: string): boolean {
  return [AT_ME, 'me', 'я', '$current-user'].includes(fold(name));
}

export function wordsOf(name: string): string[] {
  return name.normalize('NFC').split(/\s+/).filter(Boolean);
}

export function holdsEveryWord(name: string, typed: string): boolean {
  const folded = fold(name);
  return wordsOf(fold(typed)).every((word) => folded.includes(word));
}

export const isEmail = (text: string): boolean => /^[^\s@]+@[^\s@]+$/.test(text.trim());

export const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export const includesName = (names: string[], name: string): boolean =>
  names.some((one) => isSameName(one, name));
