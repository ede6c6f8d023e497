import type { Kind } from './path.js';

export type Compare<T = unknown> = (a: T, b: T) => number;

const alphabet = new Intl.Collator('en');

const byAlphabet: Compare = (a, b) => alphabet.compare(String(a), String(b));
const byNumber: Compare = (a, b) => Number(a) - Number(b);
const byIsoText: Compare = (a, b) => (String(a) < String(b) ? -1 : 1);

/** Null is the largest value, as in Postgres: last when ascending, first when descending. */
export function comparerOf(kind: Kind): Compare {
  const isTime = kind === 'date' || kind === 'timestamp';
  const compare = kind === 'text' ? byAlphabet : isTime ? byIsoText : byNumber;
  return (a, b) => {
    if (a === b) return 0;
    if (a === null) return 1;
    return b === null ? -1 : compare(a, b);
  };
}
