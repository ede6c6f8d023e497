import { columnLetters, columnOf } from '../../../domain/base/text/column-letters.js';

/** Rows from `first` to `last` that a sheet has `times` times once it is filled. */
export type Repeat = { first: number; last: number; times: number };

/** One copy of those rows, counted from 0. */
export type Copy = { repeat: Repeat; number: number };

const LAST_ROW = 1_048_576;

const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const ROWS = String.raw`\$?\d+:\$?\d+`;
const SHEET = String.raw`'(?:[^']|'')+'|[\p{L}\p{N}_.]+`;
/** Text in quotes is matched so that it is passed over. */
const REFERENCE = new RegExp(
  String.raw`"[^"]*"|(?<![\p{L}\p{N}_.$])(?:(${SHEET})!)?(${CELL}(?::${CELL})?|${ROWS})(?![\p{L}\p{N}_(])`,
  'gu',
);

export const rowIn = (cell: string): number => Number(/\d+/.exec(cell)?.[0]);

/** `change` gets each end of each reference, with the sheet that it names. */
export function withReferences(
  formula: string,
  change: (end: string, isLast: boolean, sheet: string | undefined, isAlone: boolean) => string,
): string {
  return formula.replace(REFERENCE, (all, sheet: string | undefined, range: string | undefined) => {
    if (range === undefined) return all;
    const name = sheet?.replace(/^'|'$/g, '').replaceAll("''", "'");
    const ends = range
      .split(':')
      .map((end, at) => change(end, at === 1, name, !range.includes(':')));
    return `${sheet === undefined ? '' : `${sheet}!`}${ends.join(':')}`;
  });
}

/** Where a row of the template ends up. Seen from outside, a range that ends in repeated rows takes in all their copies. */
export function movedRow(row: number, repeats: Repeat[], isLast = false, within?: Copy): number {
  return repeats.reduce((moved, repeat) => {
    const { first, last, times } = repeat;
    const copies =
      within?.repeat === repeat && row <= last
        ? within.number
        : row > last || isLast
          ? times - 1
          : 0;
    const height = last - first + 1;
    // As when a formula is filled down, the row above is that of the copy before.
    const isAbove = within?.repeat === repeat && row >= first - height;
    return row < first && !isAbove ? moved : Math.min(LAST_ROW, moved + copies * height);
  }, row);
}

export function movedEnd(end: string, repeats: Repeat[], isLast: boolean, within?: Copy): string {
  const isFixed = /\$\d/.test(end);
  return end.replace(/\d+/, (row) =>
    String(movedRow(Number(row), repeats, isLast, isFixed ? undefined : within)),
  );
}

/** A formula as it reads when it is copied from one cell to another. */
export function copiedFormula(formula: string, from: string, to: string): string {
  return withReferences(formula, (end) =>
    end
      .replace(/^[A-Z]+/, (letters) =>
        columnLetters(columnOf(letters) + columnOf(to) - columnOf(from)),
      )
      .replace(/(?<![$\d])\d+/, (row) => String(Number(row) + rowIn(to) - rowIn(from))),
  );
}
