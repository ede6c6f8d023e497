import { distance } from 'fastest-levenshtein';
import { fold } from './names.js';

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

export function nearest(typed: string, names: readonly string[]): string | undefined {
  return names
    .map((name) => ({ name, score: unlikeness(typed, name) }))
    .sort((a, b) => a.score - b.score)[0]?.name;
}

/** A sentence to append to a message, or nothing when there are no names. */
export function nearestHint(typed: string, names: readonly string[]): string {
  const found = nearest(typed, names);
  return found === undefined ? '' : ` The nearest is ${JSON.stringify(found)}.`;
}
