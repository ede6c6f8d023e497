import { diffArrays } from 'diff';

/** A longest common subsequence, as pairs of an index in `old` and one in `next`. */
export function commonPairs<Key>(old: Key[], next: Key[]): [number, number][] {
  // Keys that only one side has cannot pair, and leaving them out makes a rewrite cheap.
  const shared = (keys: Key[], others: Set<Key>): { key: Key; at: number }[] =>
    keys.map((key, at) => ({ key, at })).filter(({ key }) => others.has(key));
  const [left, right] = [shared(old, new Set(next)), shared(next, new Set(old))];
  const pairs: [number, number][] = [];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of diffArrays(left, right, {
    comparator: (a, b) => a.key === b.key,
  })) {
    for (let step = 0; step < count && !added && !removed; step += 1) {
      pairs.push([left[i + step]?.at ?? 0, right[j + step]?.at ?? 0]);
    }
    if (!added) i += count;
    if (!removed) j += count;
  }
  return pairs;
}

/** The stretches between common items, as the indexes that each side has there. */
export function gapsAround(
  pairs: [number, number][],
  oldLength: number,
  nextLength: number,
): [number[], number[]][] {
  const between = (from: number, to: number): number[] =>
    Array.from({ length: to - from - 1 }, (_, at) => from + 1 + at);
  const ends: [number, number][] = [...pairs, [oldLength, nextLength]];
  return ends.map(([i, j], at) => {
    const [lastI, lastJ] = pairs[at - 1] ?? [-1, -1];
    return [between(lastI, i), between(lastJ, j)];
  });
}
