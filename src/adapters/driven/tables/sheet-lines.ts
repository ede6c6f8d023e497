import type { Cell, CellValue, Sheet } from 'hucre/xlsx';
import type { Json } from '../../../domain/base/json.js';
import type { Line } from '../../../domain/ports/tables.js';

/** A sheet's times have no zone. They come as UTC, and a hair off, since they are kept as fractions. */
function timeText(time: Date): string {
  const text = new Date(Math.round(time.getTime() / 1000) * 1000).toISOString().slice(0, 19);
  // A time of day with no date is a fraction of the day before the calendar starts.
  return text < '1900' ? text.slice(11).replace(/:00$/, '') : text.replace('T00:00:00', '');
}

/** These two formats show another number than the one that is kept. */
function shownNumber(number: number, format = ''): Json {
  if (/^00+$/.test(format) && Number.isSafeInteger(number) && number >= 0)
    return String(number).padStart(format.length, '0');
  const isPercent = format.replace(/"[^"]*"|[\\_*]./g, '').includes('%');
  return isPercent ? `${Number((number * 100).toPrecision(15))}%` : number;
}

function shown(value: CellValue, details: Cell | undefined): Json {
  if (value instanceof Date) return timeText(value);
  if (typeof value === 'number') return shownNumber(value, details?.style?.numFmt);
  // Scripts save formulas with no result, and such a cell is not an empty one.
  return value ?? (details?.formula === undefined ? '' : `=${details.formula}`);
}

/** A cell merged down over several rows belongs to each, though only the first holds it. */
function mergedFromAbove({ merges = [], rows }: Sheet): Map<number, Map<number, number>> {
  const tops = new Map<number, Map<number, number>>();
  for (const { startRow, endRow, startCol } of merges) {
    for (let row = startRow + 1; row <= Math.min(endRow, rows.length - 1); row += 1)
      tops.set(row, (tops.get(row) ?? new Map<number, number>()).set(startCol, startRow));
  }
  return tops;
}

/** The rows of a sheet as a person sees them. */
export async function* sheetLines(sheet: Sheet): AsyncGenerator<Line> {
  const tops = mergedFromAbove(sheet);
  const cellAt = (row: number, column: number): Json =>
    shown(sheet.rows[row]?.[column] ?? null, sheet.cells?.get(`${row},${column}`));
  for (const [row, values] of sheet.rows.entries()) {
    const cells = values.map((_value, column) => cellAt(row, column));
    // Formatting alone stretches a sheet, and a row with nothing of its own is no second record.
    cells.length = cells.findLastIndex((cell) => cell !== '') + 1;
    if (cells.length === 0) continue;
    for (const [column, top] of tops.get(row) ?? []) cells[column] = cellAt(top, column);
    yield { number: row + 1, cells: Array.from(cells, (cell: Json | undefined) => cell ?? '') };
  }
}
