import { APOSTROPHES } from './apostrophes.js';
import { toLatin } from './latin.js';

/** One word of a name, in each form in which it is compared. */
export interface Word {
  text: string;
  /** Without diacritics and apostrophes. */
  plain: string;
  /** The same for the usual Latin spellings of one Ukrainian word: Ihor and Igor. */
  sound: string;
  isCyrillic: boolean;
  /** One letter and a full stop. */
  isInitial: boolean;
}

export type Likeness = (typed: Word, real: Word) => boolean;

function soundOf(plain: string): string {
  return toLatin(plain)
    .replace(/x/g, 'ks')
    .replace(/kh|g/g, 'h')
    .replace(/[yj]/g, 'i')
    .replace(/w/g, 'v')
    .replace(/(\p{L})\1+/gu, '$1');
}

/** Takes a folded name. */
export function splitName(name: string): Word[] {
  return [...name.matchAll(/([\p{L}\p{M}\p{N}']+)(\.?)/gu)].flatMap(([, text = '', stop]) => {
    const isCyrillic = /\p{Script=Cyrillic}/u.test(text);
    const bare = text.replace(APOSTROPHES, '');
    // The marks of й and ї make letters of their own.
    const plain = isCyrillic
      ? bare.replace(/\p{M}/gu, '')
      : toLatin(bare.normalize('NFD').replace(/(?<=[a-z])\p{M}+/gu, ''));
    const isInitial = stop === '.' && /^\p{L}$/u.test(text);
    return plain === '' ? [] : { text, plain, sound: soundOf(plain), isCyrillic, isInitial };
  });
}

/** Spelling is loose only between alphabets: Gill is not Hill, and Ana is not Anna. */
function comparable(typed: Word, real: Word): [string, string] {
  return typed.isCyrillic === real.isCyrillic
    ? [typed.plain, real.plain]
    : [typed.sound, real.sound];
}

export const isSpeltSo: Likeness = (typed, real) => typed.text === real.text;

export const startsSo: Likeness = (typed, real) => real.text.startsWith(typed.text);

export const soundsSo: Likeness = (typed, real) => {
  const [a, b] = comparable(typed, real);
  return a === b;
};

export const startsToSoundSo: Likeness = (typed, real) => {
  const [a, b] = comparable(typed, real);
  return a !== '' && b.startsWith(a);
};

/** The last letters of a Ukrainian name, and what they become when its bearer is addressed. */
const VOCATIVES: [ending: RegExp, becomes: string[]][] = [
  [/а$/u, ['о']],
  [/я$/u, ['є', 'е', 'ю']],
  [/[йь]$/u, ['ю']],
  [/о$/u, ['е', 'у']],
  [/г$/u, ['гу', 'же']],
  [/(?<=[кхчшж])$/u, ['у']],
  [/(?<=\p{L})$/u, ['е', 'ю']],
];

/** As in "Олено" and "Ігорю". */
export const addresses: Likeness = (typed, real) => {
  const [ending = /$/, becomes = []] = VOCATIVES.find(([last]) => last.test(real.text)) ?? [];
  return [real.text, ...becomes.map((end) => real.text.replace(ending, end))].includes(typed.text);
};

/** The words of the name that are left when each typed word has taken one, if each can. */
export function wordsLeft(typed: Word[], real: Word[], isLike: Likeness): Word[] | undefined {
  const left = [...real];
  // The longest choose first, so that an initial does not take the surname.
  for (const word of typed.toSorted((a, b) => b.text.length - a.text.length)) {
    const at = left.findIndex((other) => isLike(word, other));
    if (at === -1) return undefined;
    left.splice(at, 1);
  }
  return left;
}

const isPatronymic = ({ sound }: Word): boolean => /(v|l)ich$|[ieo]vna$|ichna$/.test(sound);

/** Two words of three, where the last or the middle one is a patronymic or its initial. */
export function withoutPatronymic(words: Word[]): Word[] | undefined {
  if (words.length !== 3) return undefined;
  const isLetter = (word: Word | undefined): boolean => word?.text.length === 1;
  const at = words.findLastIndex(
    (word, place) =>
      place > 0 && (isPatronymic(word) || (isLetter(word) && isLetter(words[place - 1]))),
  );
  return at === -1 ? undefined : words.toSpliced(at, 1);
}
