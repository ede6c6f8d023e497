import type { Sheet } from 'hucre/xlsx';
import type { Line } from '../../../domain/ports/tables.js';
import { linkOf, sheetCell } from './sheet-cell.js';

/** A cell merged down over several rows belongs to each, though only the first holds it. */
function mergedFromAbove({ merges = [], rows }: Sheet): Map<number, Map<number, number>> {
  const tops = new Map<number, Map<number, number>>();
  for (const { startRow, endRow, startCol } of merges) {
    for (let row = startRow + 1; row <= Math.min(endRow, rows.length - 1); row += 1)
      tops.set(row, (tops.get(row) ?? new Map<number, number>()).set(startCol, startRow));
  }
  return tops;
}

/** Formatting alone stretches a sheet, so a row ends at its last cell that holds something. */
function widthOf({ rows, cells }: Sheet, row: number): number {
  const last = rows[row]?.findLastIndex((value, column) =>
    value === null ? cells?.get(`${row},${column}`)?.formula !== undefined : value !== '',
  );
  return (last ?? -1) + 1;
}

/** `sources` has, for each column, the row that holds its cell. */
function lineOf(sheet: Sheet, row: number, sources: number[], is1904: boolean): Line {
  const line: Line = { number: row + 1, cells: [] };
  for (const [column, source] of sources.entries()) {
    const details = sheet.cells?.get(`${source},${column}`);
    const { value, shown } = sheetCell(sheet.rows[source]?.[column] ?? null, details, is1904);
    const link = linkOf(details);
    line.cells.push(value);
    if (shown !== undefined && shown !== String(value)) (line.shown ??= {})[column] = shown;
    if (link !== undefined) (line.links ??= {})[column] = link;
  }
  const { hidden, height } = sheet.rowDefs?.get(row) ?? {};
  return hidden === true || height === 0 ? { ...line, isHidden: true } : line;
}

/** The rows of a sheet as a person sees them. */
export async function* sheetLines(sheet: Sheet, is1904: boolean): AsyncGenerator<Line> {
  const tops = mergedFromAbove(sheet);
  for (const row of sheet.rows.keys()) {
    const own = widthOf(sheet, row);
    // A row with nothing of its own is no second record.
    if (own === 0) continue;
    const merged = tops.get(row);
    const length = Math.max(own, ...Array.from(merged?.keys() ?? [], (column) => column + 1));
    const sources = Array.from({ length }, (_none, column) => merged?.get(column) ?? row);
    yield lineOf(sheet, row, sources, is1904);
  }
}
