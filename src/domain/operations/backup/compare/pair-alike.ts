import type { Likeness } from './likeness.js';

type KeyOf = (record: Likeness) => string | undefined;

function groupedBy(records: Iterable<Likeness>, keyOf: KeyOf): Map<string, Likeness[]> {
  const groups = new Map<string, Likeness[]>();
  for (const record of records) {
    const key = keyOf(record);
    if (key !== undefined && !groups.get(key)?.push(record)) groups.set(key, [record]);
  }
  return groups;
}

const ifLive =
  (keyOf: KeyOf, isLive = true): KeyOf =>
  (record) =>
    record.isLive === isLive ? keyOf(record) : undefined;

const inPlace =
  (name: 'plain' | 'title', place?: string): KeyOf =>
  (record) =>
    record[name] && `${record[name]} ${place ?? record.place}`;

/** Two namesakes that each have a value in one unique field are two records. */
const areSoleNamesakes = ([one, ...more]: Likeness[], [other, ...rest]: Likeness[]): boolean =>
  more.length + rest.length === 0 &&
  !one?.uniques.some((value, at) => value !== undefined && other?.uniques[at] !== undefined);

/**
 * Pairs the records of two sides that share no ids, the surest likeness first. Of several that are
 * alike, the first goes with the first. Only if `isLoose` does a unique value or a title suffice.
 * Gives each paired id's counterpart.
 */
export function pairAlike(
  before: Likeness[],
  after: Likeness[],
  { known, isLoose }: { known: Map<string, string>; isLoose: boolean },
): Map<number, number> {
  const [ours, theirs, ids] = [new Set(before), new Set(after), new Map<number, number>()];
  function pair(ourKey: KeyOf, theirKey: KeyOf, may?: typeof areSoleNamesakes): void {
    const candidates = groupedBy(theirs, theirKey);
    for (const [key, records] of candidates.size > 0 ? groupedBy(ours, ourKey) : []) {
      const others = candidates.get(key) ?? [];
      for (const [at, other] of (may?.(records, others) ?? true) ? others.entries() : []) {
        const record = records[at];
        if (record && ours.delete(record) && theirs.delete(other)) ids.set(record.id, other.id);
      }
    }
  }
  const whole: KeyOf = (record) => record.whole;
  pair(
    ({ identity }) => known.get(identity),
    ({ identity }) => identity,
  );
  for (const at of (isLoose ? before[0]?.uniques.keys() : undefined) ?? []) {
    const unique: KeyOf = ({ uniques }) => uniques[at];
    pair(ifLive(unique), unique);
  }
  pair(ifLive(whole), ifLive(whole));
  pair(ifLive(inPlace('plain')), ifLive(inPlace('plain')));
  // An earlier restore may have had to leave the link to its place behind.
  pair(ifLive(inPlace('plain', '')), ifLive(inPlace('plain')));
  if (isLoose) pair(ifLive(inPlace('title')), ifLive(inPlace('title')), areSoleNamesakes);
  pair(ifLive(whole, false), ifLive(whole, false));
  pair(ifLive(whole), ifLive(whole, false));
  return ids;
}
