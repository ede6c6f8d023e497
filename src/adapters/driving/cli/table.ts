import Table from 'cli-table3';
import { printable } from './printable.js';

/** Room for a date and an ellipsis. */
const NARROWEST = 13;
/** Wrapped text loses nothing, however narrow its column. */
const NARROWEST_WRAPPED = 4;
const WIDTH_IN_A_PIPE = 200;
/** Padding on both sides. */
const PADDING = 2;

const capped = (sizes: number[], cap: number): number[] => sizes.map((size) => Math.min(size, cap));
const widthOf = (sizes: number[]): number => sizes.reduce((sum, size) => sum + size + 1, 1);

/** Narrows the widest columns until the table fits, or until none can give more. */
function fitWidths(natural: number[], width: number, narrowest: number): number[] {
  let cap = Math.max(width, narrowest);
  while (cap > narrowest && widthOf(capped(natural, cap)) > width) cap -= 1;
  return capped(natural, cap);
}

/** How many of the first columns can be read side by side. */
function columnsThatFit(natural: number[], width: number): number {
  const narrowed = capped(natural, NARROWEST);
  return Math.max(
    1,
    narrowed.findLastIndex((_size, at) => widthOf(narrowed.slice(0, at + 1)) <= width) + 1,
  );
}

/** Rows in one cli-table3 table, whose layout takes time by the square of their number. */
const ROWS_AT_ONCE = 100;

function draw(head: string[], body: string[][], colWidths: number[], wraps: boolean): string {
  const shown = (row: string[]): string[] => row.slice(0, colWidths.length);
  const drawn: string[] = [];
  for (let at = 0; at < body.length; at += ROWS_AT_ONCE) {
    const table = new Table({
      head: shown(head),
      colWidths,
      // A list cuts long cells to keep a row on one line; a single record shows everything.
      wordWrap: wraps,
      wrapOnWordBoundary: false,
      style: { head: [], border: [], compact: true },
    });
    table.push(...body.slice(at, at + ROWS_AT_ONCE).map(shown));
    drawn.push(`${table.toString()}\n`);
  }
  return drawn.join('');
}

/** `width` is the terminal's. A list leaves out, and names, the columns that it has no room for. */
export function drawTable(
  head: string[],
  rows: string[][],
  width: number | undefined,
  wraps = head.length === 0,
): string {
  const [titles = [], ...body] = [head, ...rows].map((row) =>
    row.map((cell) => printable(cell).replace(/\s+/g, ' ')),
  );
  const natural = (body[0] ?? titles).map(
    (_cell, at) =>
      PADDING + [titles, ...body].reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 1),
  );
  const count = wraps || width === undefined ? natural.length : columnsThatFit(natural, width);
  const colWidths = fitWidths(
    natural.slice(0, count),
    width ?? WIDTH_IN_A_PIPE,
    wraps ? NARROWEST_WRAPPED : NARROWEST,
  );
  const table = draw(titles, body, colWidths, wraps);
  const left = titles.slice(count).join(', ');
  return left ? `${table}No room for ${left}: see --format json.\n` : table;
}
