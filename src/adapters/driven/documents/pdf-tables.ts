import type { Piece, TextLine } from './pdf-lines.js';

type Span = { left: number; right: number };

/** In points. */
const ALIGNED = 1.5;
/** In font sizes: rows further apart belong to different tables. */
const WIDEST_ROW_GAP = 4;
/** A cell that wraps has this many lines at most that stand beside nothing. */
const MOST_LONE_LINES = 8;

const MOST_HEADING_ROWS = 3;

const overlapOf = (a: Span, b: Span): number =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left);

/** Justified text has wide gaps too, but they do not stand under each other. */
function shareColumn(one: TextLine, other: TextLine): boolean {
  const near = (a: number, b: number): boolean => Math.abs(a - b) < ALIGNED;
  const isWide = ({ cells, size }: TextLine): boolean =>
    cells.some((cell, at) => cell.left - (cells[at - 1]?.right ?? cell.left) > 2.5 * size);
  return (
    (isWide(one) && isWide(other)) ||
    one.cells
      .slice(1)
      .some((a) =>
        other.cells
          .slice(1)
          .some((b) => near(a.left, b.left) || near(a.left + a.right, b.left + b.right)),
      )
  );
}

/** Whether a line with one cell lies within a column of the rows, as the rest of a wrapped cell does. */
function liesInColumn({ cells: [cell] }: TextLine, rows: TextLine[]): boolean {
  return rows.every(
    (row) => row.cells.filter((other) => cell && overlapOf(cell, other) > 0).length <= 1,
  );
}

/** How many lines from `start` make a table. None, if that line begins no table. */
export function tableLength(lines: TextLine[], start: number): number {
  const first = lines[start];
  if (!first || first.cells.length < 2) return 0;
  let [last, end, rows] = [first, start, [first]];
  for (let at = start + 1; at - end <= MOST_LONE_LINES; at += 1) {
    const [line, above = last] = [lines[at], lines[at - 1]];
    if (!line || line.y - above.y > WIDEST_ROW_GAP * line.size) break;
    if (line.cells.length === 1 && !liesInColumn(line, rows)) break;
    if (line.cells.length > 1 && rows.some((row) => shareColumn(row, line)))
      [last, end, rows] = [line, at, [...rows.slice(-5), line]];
    else if (line.cells.length > 1 && end === start) break;
  }
  const isRest = (line: TextLine | undefined, above = last): boolean =>
    line?.cells.length === 1 && line.y - above.y < 1.35 * line.size && liesInColumn(line, rows);
  if (end === start) return 0;
  while (isRest(lines[end + 1], lines[end])) end += 1;
  return end - start + 1;
}

/** The fullest rows mark the columns out, so that a heading over several does not join them. */
export function tableRows(lines: TextLine[]): string[][] {
  const [columns, places] = [new Array<Span>(), new Map<Piece, Span>()];
  for (const { cells } of lines.toSorted((a, b) => b.cells.length - a.cells.length)) {
    const taken = new Set<Span>();
    for (const cell of cells) {
      const under = columns
        .filter((column) => overlapOf(column, cell) > 0)
        .sort((a, b) => a.left - b.left);
      const column = under.find((one) => !taken.has(one)) ?? { left: cell.left, right: cell.right };
      if (!columns.includes(column)) columns.push(column);
      else if (under.length === 1)
        Object.assign(column, {
          left: Math.min(column.left, cell.left),
          right: Math.max(column.right, cell.right),
        });
      taken.add(column);
      places.set(cell, column);
    }
  }
  columns.sort((a, b) => a.left - b.left);
  const rows = lines.map(({ cells }) =>
    columns.map((column) => cells.find((cell) => places.get(cell) === column)?.text ?? ''),
  );
  return withHeadingsJoined(rows, columns);
}

/** A heading at the left of its column may overlap none of the numbers at its right. */
function withHeadingsJoined(rows: string[][], columns: Span[]): string[][] {
  const filledIn = (column: number): number[] => rows.flatMap((row, at) => (row[column] ? at : []));
  for (const [column, span] of [...columns.entries()].reverse()) {
    const lastRow = Math.max(...filledIn(column));
    const hasNoHeading = (other: number): boolean =>
      filledIn(other).length > 0 && filledIn(other).every((at) => at > lastRow);
    const [other] = [column - 1, column + 1]
      .filter(hasNoHeading)
      .sort((a, b) => overlapOf(span, columns[b] ?? span) - overlapOf(span, columns[a] ?? span));
    if (other === undefined || lastRow >= MOST_HEADING_ROWS) continue;
    for (const row of rows)
      row.splice(Math.min(column, other), 2, `${row[column] ?? ''}${row[other] ?? ''}`);
    columns.splice(column, 1);
  }
  return rows;
}
