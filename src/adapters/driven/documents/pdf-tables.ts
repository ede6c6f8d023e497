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
  const grid = columns.map((column) =>
    lines.map(({ cells }) => cells.find((cell) => places.get(cell) === column)),
  );
  const joined = withHeadingsJoined(grid);
  return lines.map((_line, row) => joined.map((column) => column[row]?.text ?? ''));
}

type Column = (Piece | undefined)[];

/** Where the edges do not tell, numbers are taken to stand at the right. */
function isRightAligned(column: Column): boolean {
  const cells = column.flatMap((cell) => cell ?? []);
  const spread = (edge: keyof Span): number =>
    Math.max(...cells.map((cell) => cell[edge])) - Math.min(...cells.map((cell) => cell[edge]));
  return Math.abs(spread('left') - spread('right')) > ALIGNED
    ? spread('left') > spread('right')
    : cells.every(({ text }) => !/\p{L}{4}/u.test(text));
}

/** A heading may overlap none of its values. Those at the right of their cell have it on their left, and the others on their right. */
function withHeadingsJoined(columns: Column[]): Column[] {
  for (let at = 0; at < columns.length; at += 1) {
    const values = columns[at] ?? [];
    const isHeading = (other: number): boolean => {
      const last = columns[other]?.findLastIndex(Boolean) ?? Infinity;
      return last < Math.min(MOST_HEADING_ROWS, values.findIndex(Boolean));
    };
    const other = (isRightAligned(values) ? [at - 1, at + 1] : [at + 1, at - 1]).find(isHeading);
    if (other === undefined || values.findLastIndex(Boolean) < 1) continue;
    const heading = columns[other] ?? [];
    at = Math.min(at, other);
    columns.splice(
      at,
      2,
      values.map((cell, row) => cell ?? heading[row]),
    );
  }
  return columns;
}

/** The rows of a table that goes on from the page before, under that one's header. Nothing, if they do not fit its columns. */
export function continuedRows(earlier: TextLine[], lines: TextLine[]): string[][] | undefined {
  const [[header = []], both] = [tableRows(earlier), tableRows([...earlier, ...lines])];
  const rows = both.slice(earlier.length);
  const fits =
    both[0]?.length === header.length &&
    earlier.some((line) => lines[0] && shareColumn(line, lines[0]));
  return fits && /\d/.test(rows[0]?.join() ?? '') && String(rows[0]) !== String(header)
    ? [header, ...rows]
    : undefined;
}
