import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import { fold } from './names.js';
import { clip } from './quote.js';

const WORD = /[\p{L}\p{N}]+(?:['’ʼ][\p{L}]+)*/gu;
const SNIPPET_CHARS = 320;

/** Endings of Ukrainian nouns, adjectives and verbs, after a stem of at least three letters. */
const UKRAINIAN_ENDING =
  /(?<=.{3})(?:увати|ювати|ати|ити|ами|ями|ові|еві|ого|ому|ими|іть|ти|ах|ях|ам|ям|ів|ій|ий|их|им|ом|ем|ою|ею|ей|ої|[аяуюиіїеєоьй])(?:ся)?$/u;

function stem(word: string): string {
  const folded = fold(word).replaceAll("'", '');
  if (!/\p{Script=Cyrillic}/u.test(folded)) return stemmer(folded);
  // The vowel in дзвінок drops out in дзвінка.
  return folded.replace(UKRAINIAN_ENDING, '').replace(/(?<=.{3})(?:о(?=к$)|е(?=ц$))/u, '');
}

const tokenize = (text: string): string[] => text.match(WORD) ?? [];

/** The items that share words with the query, best first by BM25. */
export function rank<Item extends { title: string; text: string }>(
  query: string,
  items: Item[],
): Item[] {
  const index = new MiniSearch({ fields: ['title', 'text'], tokenize, processTerm: stem });
  index.addAll(items.map(({ title, text }, id) => ({ id, title, text })));
  const hits = index.search(query, {
    boost: { title: 3 },
    prefix: (term) => term.length > 3,
    fuzzy: (term) => term.length > 5 && 1,
  });
  return hits.flatMap(({ id }) => items[Number(id)] ?? []);
}

/** The stretch of a text that has the most of the query's words. */
export function snippet(query: string, text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  const wanted = [...new Set(tokenize(query).map(stem))];
  const hits = [...line.matchAll(WORD)]
    .map(({ 0: word, index }) => ({
      index,
      term: wanted.find((term) => stem(word).startsWith(term)),
    }))
    .filter(({ term }) => term !== undefined)
    .slice(0, 500);
  const worth = (start: number): number =>
    new Set(
      hits
        .filter(({ index }) => index >= start && index < start + SNIPPET_CHARS * 0.7)
        .map(({ term }) => term),
    ).size;
  const [best] = hits
    .map(({ index }) => ({ index, worth: worth(index) }))
    .sort((a, b) => b.worth - a.worth);
  const start = line.lastIndexOf(' ', (best?.index ?? 0) - SNIPPET_CHARS * 0.2) + 1;
  return (start > 0 ? '…' : '') + clip(line.slice(start), SNIPPET_CHARS);
}
