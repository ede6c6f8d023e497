import Table from 'cli-table3';
import { printable } from './printable.js';

const NARROWEST = 10;
/** Padding on both sides. */
const PADDING = 2;

/** Narrows the widest columns until the table fits, or until none can give more. */
function fitWidths(natural: number[], width: number): number[] {
  const room = width - natural.length - 1;
  const capped = (cap: number): number[] => natural.map((size) => Math.min(size, cap));
  let cap = width;
  while (cap > NARROWEST && capped(cap).reduce((sum, size) => sum + size, 0) > room) cap -= 1;
  return capped(cap);
}

/** Rows in one cli-table3 table, whose layout takes time by the square of their number. */
const ROWS_AT_ONCE = 100;

export function drawTable(
  head: string[],
  rows: string[][],
  width = 200,
  wraps = head.length === 0,
): string {
  const [titles = [], ...body] = [head, ...rows].map((row) =>
    row.map((cell) => printable(cell).replace(/\s+/g, ' ')),
  );
  const natural = (body[0] ?? titles).map(
    (_cell, at) =>
      PADDING + [titles, ...body].reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 1),
  );
  const colWidths = fitWidths(natural, width);
  const drawn: string[] = [];
  for (let at = 0; at < body.length; at += ROWS_AT_ONCE) {
    const table = new Table({
      head: titles,
      colWidths,
      // A list cuts long cells to keep a row on one line; a single record shows everything.
      wordWrap: wraps,
      wrapOnWordBoundary: false,
      style: { head: [], border: [], compact: true },
    });
    table.push(...body.slice(at, at + ROWS_AT_ONCE));
    drawn.push(`${table.toString()}\n`);
  }
  return drawn.join('');
}
