/** Ukrainian names are typed with any of these, depending on the keyboard. */
export const APOSTROPHES = /['’ʼ`‘]/g;

/** A name without the differences that people do not mean: case, spacing, kind of apostrophe. */
export function fold(name: string): string {
  return name.normalize('NFC').toLowerCase().replace(APOSTROPHES, "'").replace(/\s+/g, ' ').trim();
}

export function meansMe(name: string): boolean {
  return ['me', 'я', '$current-user'].includes(fold(name));
}

export function wordsOf(name: string): string[] {
  return name.normalize('NFC').split(/\s+/).filter(Boolean);
}

export function holdsEveryWord(name: string, typed: string): boolean {
  const folded = fold(name);
  return wordsOf(fold(typed)).every((word) => folded.includes(word));
}

function startsAWord(name: string, word: string): boolean {
  for (let at = name.indexOf(word); at !== -1; at = name.indexOf(word, at + 1)) {
    if (!/[\p{L}\p{N}']/u.test(name.charAt(at - 1))) return true;
  }
  return false;
}

/** The items with exactly this name, or else those in which each typed word starts a word. */
export function bestMatches<T>(typed: string, items: T[], namesOf: (item: T) => string[]): T[] {
  const wanted = fold(typed);
  if (wanted === '') return [];
  const matching = (test: (name: string) => boolean): T[] =>
    items.filter((item) => namesOf(item).map(fold).some(test));
  const exact = matching((name) => name === wanted);
  // Bare digits may be an id, so "2" must not pick "2027 Roadmap" or "Sprint 2".
  if (exact.length > 0 || /^\d+$/.test(wanted)) return exact;
  return matching((name) => wordsOf(wanted).every((word) => startsAWord(name, word)));
}

export const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export const includesName = (names: string[], name: string): boolean =>
  names.some((one) => isSameName(one, name));
