import type { BeforeImage } from '../../ports/journal.js';
import type { ReadContext } from '../call/call-context.js';
import type { Steps } from '../call/plan.js';
import { movesBetween } from '../write/moves-between.js';
import { arrangedIds } from './before-images.js';

export type Moves = Extract<BeforeImage, { kind: 'move' }>;

/** `current`, with each moved row back behind the one that it used to follow. */
function orderPutBack(current: number[], old: number[], moved: number[]): number[] {
  const [present, wasMoved, isOld] = [new Set(current), new Set(moved), new Set(old)];
  const followers = new Map<number | undefined, number[]>([[undefined, []]]);
  let leader: number | undefined;
  for (const id of old.filter((one) => present.has(one))) {
    if (wasMoved.has(id)) followers.get(leader)?.push(id);
    else followers.set((leader = id), []);
  }
  const staying = current.filter((id) => !wasMoved.has(id) || !isOld.has(id));
  return [
    ...(followers.get(undefined) ?? []),
    ...staying.flatMap((id) => [id, ...(followers.get(id) ?? [])]),
  ];
}

/** One image for each arrangement. */
export function mergedMoves(moves: Moves[]): Moves[] {
  const byPlace = new Map<string, Moves>();
  for (const move of moves) {
    const key = JSON.stringify([move.entity, move.within]);
    const first = byPlace.get(key);
    byPlace.set(key, first ? { ...first, ids: [...first.ids, ...move.ids] } : move);
  }
  return [...byPlace.values()];
}

export async function* moveBack(
  context: ReadContext,
  { entity, ids, within, order }: Moves,
): Steps<void> {
  const current = await arrangedIds(context, entity, within);
  for (const move of movesBetween(current, orderPutBack(current, order, ids))) {
    yield { kind: 'move', entity, within, ...move };
  }
}
