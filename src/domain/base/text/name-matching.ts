import { toLatin } from './latin.js';
import {
  addresses,
  isSpeltSo,
  soundsSo,
  splitName,
  startsSo,
  startsToSoundSo,
  withoutPatronymic,
  wordsLeft,
  type Likeness,
  type Word,
} from './name-words.js';
import { fold, isEmail, wordsOf } from './names.js';

function startsAWord(name: string, word: string): boolean {
  for (let at = name.indexOf(word); at !== -1; at = name.indexOf(word, at + 1)) {
    if (!/[\p{L}\p{N}']/u.test(name.charAt(at - 1))) return true;
  }
  return false;
}

interface Name {
  text: string;
  words: Word[];
}

type Rule = (typed: Name, real: Name) => boolean;

function readName(name: string): Name {
  const text = fold(name);
  let words: Word[] | undefined;
  return {
    text,
    // Most names are settled by their text, and splitting costs far more.
    get words(): Word[] {
      return (words ??= splitName(text));
    },
  };
}

const isExact: Rule = (typed, real) => typed.text === real.text;

/** Punctuation counts in a title: "C++" is not "C#". */
const marksIn = ({ text }: Name): string => text.replace(/[\p{L}\p{M}\p{N}']/gu, '');

const isTransliterated: Rule = (typed, real) =>
  marksIn(typed) === marksIn(real) &&
  typed.words.length === real.words.length &&
  typed.words.every((word, at) => {
    const other = real.words[at];
    return (
      other !== undefined && soundsSo(word, other) && toLatin(word.plain) === toLatin(other.plain)
    );
  });

const startsWords: Rule = (typed, real) =>
  wordsOf(typed.text).every((word) => startsAWord(real.text, word));

const someWords =
  (isLike: Likeness): Rule =>
  (typed, real) =>
    typed.words.length > 0 && wordsLeft(typed.words, real.words, isLike) !== undefined;

const allWords =
  (isLike: Likeness): Rule =>
  (typed, real) =>
    typed.words.length === real.words.length && someWords(isLike)(typed, real);

/** A patronymic may be missing on one side. Two that differ are two people. */
const butForPatronymic =
  (isLike: Likeness): Rule =>
  (typed, real) =>
    [
      [typed.words, real.words],
      [withoutPatronymic(typed.words), real.words],
      [typed.words, withoutPatronymic(real.words)],
    ].some(
      ([a, b]) =>
        a && b && a.some(({ isInitial }) => !isInitial) && wordsLeft(a, b, isLike)?.length === 0,
    );

const orInitial =
  (isLike: Likeness, starts: Likeness): Likeness =>
  (typed, real) =>
    (typed.isInitial ? starts : isLike)(typed, real);

const speltOrInitial = orInitial(isSpeltSo, startsSo);
const soundsOrInitial = orInitial(soundsSo, startsToSoundSo);

const onlyWords =
  (rule: Rule): Rule =>
  (typed, real) =>
    marksIn(typed).trim() === '' && rule(typed, real);

/** From the surest reading to the loosest. The first that fits any item decides. */
const RULES = {
  title: {
    whole: [isExact, isTransliterated],
    part: [startsWords, onlyWords(someWords(startsToSoundSo))],
  },
  person: {
    whole: [
      isExact,
      allWords(isSpeltSo),
      butForPatronymic(speltOrInitial),
      allWords(soundsSo),
      butForPatronymic(soundsOrInitial),
    ],
    part: [
      someWords(speltOrInitial),
      someWords(soundsOrInitial),
      someWords(startsSo),
      someWords(startsToSoundSo),
      someWords(addresses),
    ],
  },
};

export interface Reading {
  /** People's names come in any order, with initials and patronymics. */
  isPerson?: boolean | undefined;
  /** A part of a name is no match. */
  wholeOnly?: boolean;
}

function rulesFor(typed: Name, { isPerson, wholeOnly }: Reading): Rule[] {
  if (typed.text === '') return [];
  // Bare digits may be an id, so "2" must not pick "2027 Roadmap" or "Sprint 2".
  // Nor are the parts of an e-mail address a name.
  if (/^\d+$/.test(typed.text) || (isPerson && isEmail(typed.text))) return [isExact];
  const { whole, part } = RULES[isPerson ? 'person' : 'title'];
  return wholeOnly ? whole : [...whole, ...part];
}

/** The items that fit the typed name under each reading, the surest reading first. */
export function* rankedMatches<T>(
  typed: string,
  items: T[],
  namesOf: (item: T) => string[],
  reading: Reading = {},
): Generator<T[]> {
  const wanted = readName(typed);
  const named = items.map((item) => ({ item, names: namesOf(item).map(readName) }));
  for (const rule of rulesFor(wanted, reading)) {
    yield named
      .filter(({ names }) => names.some((name) => rule(wanted, name)))
      .map(({ item }) => item);
  }
}

/** The items that the typed name fits best. */
export function bestMatches<T>(
  typed: string,
  items: T[],
  namesOf: (item: T) => string[],
  reading: Reading = {},
): T[] {
  for (const matches of rankedMatches(typed, items, namesOf, reading)) {
    if (matches.length > 0) return matches;
  }
  return [];
}
