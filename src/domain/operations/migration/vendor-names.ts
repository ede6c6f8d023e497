import transliterate from '@sindresorhus/transliterate';
import { UKRAINIAN } from '../../base/text/latin.js';
import { fold } from '../../base/text/names.js';
import type { Title } from '../../ports/schema-api.js';
import type { Planned } from './migration-plan.js';

/** Where the vendor's migration tool spells a letter in another way than we do. */
const LETTERS = [...UKRAINIAN, ...Object.entries({ х: 'kh', ц: 'ts', ё: 'e', ъ: '', ь: '' })];

/**
 * That tool translates some words of trade into these. Which ones it translates is left to whoever
 * runs it, so such a word is only a hint.
 */
const ENGLISH =
  /^(amount|customer|date|description|document|invoice|name|order|price|product|quantity|supplier|warehouse)s?$/;

const spelt = new Map<string, string>();

/** Remembered, since the library goes through its whole table at each call. */
function latinOf(letter: string): string {
  const latin = spelt.get(letter) ?? transliterate(letter, { customReplacements: LETTERS });
  spelt.set(letter, latin);
  return latin;
}

/** In Latin letters and lower case. */
function wordsIn(name: string): string[] {
  return name
    .replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, ' ')
    .toLowerCase()
    .replace(/\p{Script=Cyrillic}/gu, latinOf)
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** How a name in 2.0 could have come from one in 1.0. */
export type Kinship = 'respelled' | 'translated' | undefined;

/** A whole tenant's names are compared in pairs, so each is split only once. */
export function kinshipFinder(): (item: Planned, name: string) => Kinship {
  const known = new Map<string, string[]>();
  const words = (name: string): string[] => {
    const found = known.get(name) ?? wordsIn(name);
    known.set(name, found);
    return found;
  };
  return (item, name) => {
    const [old, own, present] = [words(item.v1Name ?? item.name), words(item.name), words(name)];
    if (present.length === 0) return undefined;
    if ([old.join(''), own.join('')].includes(present.join(''))) return 'respelled';
    const fits = (word: string, at: number): boolean => word === old[at] || ENGLISH.test(word);
    return old.length === present.length && present.every(fits) ? 'translated' : undefined;
  };
}

/** The tool titles an entity by its alias, and prints a title in several languages into one text. */
export function sharesTitle(
  { title = {}, v1Name = '', v1Alias = '' }: Planned,
  present: Title,
): boolean {
  const texts = [...Object.values(title), v1Name, v1Alias].map(fold).filter(Boolean);
  return Object.values(present)
    .map(fold)
    .some((shown) => texts.some((text) => shown === text || shown.includes(`: '${text}'`)));
}
