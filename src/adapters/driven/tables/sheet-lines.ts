import type { Line } from '../../../domain/ports/tables.js';
import type { SheetCell } from './sheet-cell.js';
/** Empty ones between the values count, since each takes a place in its line. */
const MOST_CELLS = 20_000_000;
export const MOST_COLUMNS = 16_384;

export interface SheetRow extends Pick<Line, 'number' | 'isHidden' | 'level'> {
  /** By column, those that hold something. */
  cells: Map<number, SheetCell>;
}

function lineOf({ cells, number, isHidden, level }: SheetRow, width: number): Line {
  const line: Line = { number, cells: new Array<string>(width).fill('') };
  for (const [column, { value, shown, link, hasFailed }] of cells) {
    line.cells[column] = value;
    if (shown !== undefined && shown !== String(value)) (line.shown ??= {})[column] = shown;
    if (link !== undefined) (line.links ??= {})[column] = link;
    if (hasFailed) (line.failed ??= []).push(column);
  }
  if (isHidden) line.isHidden = true;
  if (level) line.level = level;
  return line;
}

/** The rows of a sheet as a person sees them: a cell that is merged down belongs to each of its rows. */
export async function* sheetLines(
  rows: AsyncIterable<SheetRow> | SheetRow[],
): AsyncGenerator<Line> {
  const merged = new Map<number, { cell: SheetCell; lastRow: number }>();
  let size = 0;
  for await (const row of rows) {
    // A row with nothing of its own is no second record.
    if (row.cells.size === 0) continue;
    for (const [column, cell] of row.cells)
      if (cell.height) merged.set(column, { cell, lastRow: row.number + cell.height - 1 });
    for (const [column, { cell, lastRow }] of merged)
      if (lastRow < row.number) merged.delete(column);
      else row.cells.set(column, cell);
    const width = Math.max(...row.cells.keys()) + 1;
    if (width > MOST_COLUMNS || (size += width) > MOST_CELLS)
      throw new Error(`a sheet spans over ${MOST_CELLS} cells or ${MOST_COLUMNS} columns`);
    yield lineOf(row, width);
  }
}
