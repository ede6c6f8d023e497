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

/** `1-4, 7` for 1, 2, 3, 4 and 7. */
export function idRanges(ids: number[], most = 50): string {
  const starts = ids.flatMap((id, at) => (ids[at - 1] === id - 1 ? [] : [at]));
  const ranges = starts.map((start, at) => {
    const [first, last] = [ids[start], ids[(starts[at + 1] ?? ids.length) - 1]];
    return first === last ? `${first}` : `${first}-${last}`;
  });
  return listSome(ranges, most);
}
