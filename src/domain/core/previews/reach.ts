import type { ChangeSet } from '../change/change-set.js';
import type { Entry } from './kept-formats.js';

/** By entity, the runs of ids that a change wrote to. An entity's schema counts as its record 0. */
export type Reach = NonNullable<Entry['reach']>;

export function extend(reach: Reach, entity: string, ids: Iterable<number>): void {
  const runs = (reach[entity] ??= []);
  for (const id of ids) {
    const last = runs.at(-1);
    if (last?.[1] === id - 1) last[1] = id;
    else runs.push([id, id]);
  }
}

/** What a change reaches before it has made any record. */
export function reachOf({ touched, rows }: ChangeSet): Reach {
  const reach: Reach = {};
  for (const [entity, ids] of touched) extend(reach, entity, ids);
  for (const { entity, isSchema } of rows) if (isSchema) extend(reach, entity, [0]);
  return reach;
}

const overlap = (one: Reach, other: Reach): boolean =>
  Object.entries(one).some(([entity, runs]) =>
    runs.some(([from, to]) => other[entity]?.some(([first, last]) => first <= to && from <= last)),
  );

/** An entry whose call can no longer be repeated, without what only a repeat needs. */
export const delivered = (entry: Entry): Entry => ({
  ...entry,
  isDelivered: true,
  reach: undefined,
});

/** Once the caller knowingly changes the same thing again, the earlier answer no longer holds. */
export function overtakenBy(later: Entry, earlier: Entry): Entry {
  if (!earlier.reach || earlier.caller !== later.caller) return earlier;
  const isNextChange = earlier.isUndo && later.connection === earlier.connection;
  return isNextChange || overlap(earlier.reach, later.reach ?? {}) ? delivered(earlier) : earlier;
}
