import { commonPairs, gapsAround } from '../../base/align.js';
import type { Place } from '../../ports/records-api.js';

/** The fewest runs to move so that the ids of `wanted` stand in that order. */
export function movesBetween(
  current: number[],
  wanted: number[],
): { ids: number[]; place: Place }[] {
  const pairs = commonPairs(current, wanted);
  const firstStaying = wanted[pairs[0]?.[1] ?? -1];
  if (firstStaying === undefined) return [];
  return gapsAround(pairs, current.length, wanted.length).flatMap(([, indexes]) => {
    const ids = indexes.flatMap((at) => wanted[at] ?? []);
    const after = wanted[(indexes[0] ?? 0) - 1];
    return ids.length === 0
      ? []
      : [{ ids, place: after === undefined ? { before: firstStaying } : { after } }];
  });
}
