import { diffArrays } from 'diff';
import type { Piece } from '../../ports/presentation.js';

/** How many words of an unchanged stretch stay beside a change. */
const CONTEXT_WORDS = 6;
/** Past this many differences a text is rewritten, and reads better whole. */
const MOST_EDITS = 600;

const tokensOf = (text: string): string[] => text.match(/\s+|\S+/g) ?? [];

type Stretch = { removed: string; added: string } | { kept: string[] };

/** Changes with only a space between them read as one. */
function stretchesOf(old: string[], next: string[]): Stretch[] | undefined {
  const parts = diffArrays(old, next, { maxEditLength: MOST_EDITS });
  if (!parts) return undefined;
  const stretches: Stretch[] = [];
  for (const [at, { value, added, removed }] of parts.entries()) {
    const [text, last] = [value.join(''), stretches.at(-1)];
    const open = last && 'added' in last ? last : undefined;
    const isGap = open !== undefined && text === ' ' && at < parts.length - 1;
    if (!added && !removed && !isGap) {
      stretches.push({ kept: value });
      continue;
    }
    const change = open ?? { removed: '', added: '' };
    if (!open) stretches.push(change);
    if (!added) change.removed += text;
    if (!removed) change.added += text;
  }
  return stretches;
}

function around(tokens: string[], isFirst: boolean, isLast: boolean): string {
  const [head, tail] = [isFirst ? 0 : 2 * CONTEXT_WORDS, isLast ? 0 : 2 * CONTEXT_WORDS];
  if (tokens.length <= head + tail + 4) return tokens.join('');
  return [...tokens.slice(0, head), ' … ', ...tokens.slice(tokens.length - tail)]
    .join('')
    .replace(/^ (?=…)|(?<=…) $/g, '');
}

/** The words that differ, each with some around it. Nothing if the texts share too little. */
export function wordDiff(old: string, next: string): Piece[] | undefined {
  const stretches = stretchesOf(tokensOf(old), tokensOf(next));
  if (!stretches?.some((one) => 'kept' in one && one.kept.join('').trim() !== '')) return undefined;
  return stretches
    .flatMap((one, at): Piece[] =>
      'kept' in one
        ? [{ text: around(one.kept, at === 0, at === stretches.length - 1) }]
        : [
            { text: one.removed, mark: 'removed' },
            { text: one.added, mark: 'added' },
          ],
    )
    .filter(({ text }) => text !== '');
}

/** The members that go and come, after those that stay. Nothing if none stays. */
export function listDiff(old: string[], next: string[], separator: string): Piece[] | undefined {
  const kept = next.filter((text) => old.includes(text));
  const changed = [
    ...old.flatMap((text): Piece[] => (next.includes(text) ? [] : [{ text, mark: 'removed' }])),
    ...next.flatMap((text): Piece[] => (old.includes(text) ? [] : [{ text, mark: 'added' }])),
  ];
  if (kept.length === 0 || changed.length === 0) return undefined;
  const shown = kept.length > CONTEXT_WORDS ? [...kept.slice(0, CONTEXT_WORDS), '…'] : kept;
  return [{ text: shown.join(separator) }, ...changed.flatMap((one) => [{ text: separator }, one])];
}
