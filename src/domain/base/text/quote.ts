import type { Json } from '../json.js';

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  // Half an emoji is not valid Unicode, and strict JSON readers refuse it.
  return `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** A value as it stands in a message: quoted, on one line, and never long. */
export function quote(value: Json | undefined): string {
  return value === undefined ? 'nothing' : clip(JSON.stringify(value), 100);
}

export function listSome(items: string[], most = 10): string {
  const rest = items.length > most ? ` and ${items.length - most} more` : '';
  return items.slice(0, most).join(', ') + rest;
}

/** The first and the last of each run of ids that follow each other. */
export function runsOf(ids: number[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const id of ids) {
    const last = runs.at(-1);
    if (last?.[1] === id - 1) last[1] = id;
    else runs.push([id, id]);
  }
  return runs;
}

/** `1-4, 7` for 1, 2, 3, 4 and 7. */
export function idRanges(ids: number[], most = 50): string {
  const ranges = runsOf(ids).map(([first, last]) =>
    first === last ? `${first}` : `${first}-${last}`,
  );
  return listSome(ranges, most);
}
