import { distance } from 'fastest-levenshtein';
import { fold } from './names.js';
import { listSome } from './quote.js';

const LONGEST_COMPARED = 100;

const squash = (name: string): string =>
  fold(name.slice(0, LONGEST_COMPARED)).replace(/[\s_-]/g, '');

/** 0 for the same name in another case or spacing, up to 1 for nothing in common. */
export function unlikeness(typed: string, real: string): number {
  const [a, b] = [squash(typed), squash(real)];
  const edits = distance(a, b) / Math.max(a.length, b.length, 1);
  const oneHoldsTheOther = Math.min(a.length, b.length) > 2 && (a.includes(b) || b.includes(a));
  return oneHoldsTheOther ? edits / 2 : edits;
}

const MOST_UNLIKE = 0.4;

const lettersOf = (text: string): string => text.split('').sort().join('');

/** A few slips, two letters swapped in a short word, or one name inside the other. */
function isNear(typed: string, real: string): boolean {
  const [a, b] = [squash(typed), squash(real)];
  const edits = distance(a, b);
  return (
    unlikeness(typed, real) <= MOST_UNLIKE ||
    (edits === 2 && lettersOf(a) === lettersOf(b)) ||
    (a.length > 2 && b.includes(a))
  );
}

/** Nothing when no name is near: a far one would be taken for advice. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  return names
    .filter((name) => isNear(typed, name))
    .map((name) => ({ name, score: unlikeness(typed, name) }))
    .sort((a, b) => a.score - b.score)[0]?.name;
}

/** A sentence to append to a message, or nothing when no name is near. */
export function nearestHint(typed: string, names: readonly string[]): string {
  const found = nearest(typed, names);
  return found === undefined ? '' : ` The nearest is ${JSON.stringify(found)}.`;
}

/** The same for one word of a longer name, as when a first name is typed in another grammatical case. */
export function nearestByWord(typed: string, names: readonly string[]): string {
  const word = nearest(typed, [...new Set(names.flatMap((name) => name.split(' ')))]);
  const found = names.filter((name) => word !== undefined && name.split(' ').includes(word));
  return found.length === 0
    ? ''
    : ` The nearest: ${listSome(
        found.map((name) => JSON.stringify(name)),
        5,
      )}.`;
}
