import type { Json } from '../../base/json.js';
import { textsOf } from '../../core/read/titles.js';
import type { Columns } from './columns.js';

export const namesIn = (cells: Json[]): string[] =>
  cells.map((cell) => (textsOf(cell)[0] ?? '').trim());

/** Tells a header met again, as on each page of a printed report. */
export function repeatOf(names: string[], columns: Columns): (cells: Json[]) => boolean {
  const known = [...names.entries()].filter(([, name]) => columns.isKnown(name));
  const telling = known.length > 1 ? known : [...names.entries()];
  return (cells) =>
    telling.length > 1 &&
    telling.every(([at, name]) => name === (textsOf(cells[at])[0] ?? '').trim());
}

/** The names of a header over two rows, or nothing if the lower row may be a record. */
export function joinHeaders(
  upper: string[],
  lower: string[],
  columns: Columns,
): string[] | undefined {
  const isUnderGap = (at: number): boolean => !upper[at] && Boolean(lower[at]);
  const pairs = Array.from({ length: Math.max(upper.length, lower.length) }, (_none, at) => ({
    top: upper[at] ?? '',
    own: lower[at] ?? '',
    isInGroup: isUnderGap(at) || isUnderGap(at + 1),
  }));
  const tall = pairs.filter(({ top }) => columns.isKnown(top));
  const merged = tall.filter(({ top, own }) => own === top).length;
  const isGrouped =
    pairs.some(({ top, own, isInGroup }) => top && own && isInGroup) &&
    pairs.every(({ top, own, isInGroup }) => isInGroup || own === '' || own === top) &&
    (merged > 0 || (tall[0]?.own === '' && !tall[0].isInGroup));
  const hasNumber = lower.some((name) => /^[-+\d\s.,:/]+$/.test(name));
  if (hasNumber || !(isGrouped || merged > 1)) return undefined;
  return pairs.map(({ top, own, isInGroup }, at) => {
    if (own === '' || own === top) return top;
    const both = `${upper.slice(0, at + 1).findLast(Boolean) ?? ''} ${own}`.trim();
    // A group's name alone does not say which of its columns is the field.
    return [both, own, ...(isInGroup ? [] : [top])].find((name) => columns.isKnown(name)) ?? both;
  });
}

/** Printed forms count their columns under the header. */
export function countsColumns(cells: Json[], names: string[]): boolean {
  const under = namesIn(cells).filter((text, at) => text !== '' || names[at]);
  return (
    under.length > 1 &&
    under.length >= names.filter(Boolean).length &&
    under.every((text, at) => text === String(at + 1))
  );
}
