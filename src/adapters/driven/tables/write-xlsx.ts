import { writeXlsxStream, type ColumnDef } from 'hucre/xlsx';
import { invalidArgument } from '../../../domain/base/errors.js';
import type { Cell, TableLayout } from '../../../domain/ports/tables.js';
import { fitsSheet, SheetTimes } from './sheet-times.js';

const LONGEST_CELL = 32_767;
/** An import reads milliseconds only from a cell that shows them. */
const TIME_FORMAT = 'yyyy-mm-dd hh:mm:ss.000';
const DAY_LENGTH = 'yyyy-mm-dd'.length;
/** In characters. The narrowest still holds a date or a sum, which Excel would show as ####. */
const [NARROWEST, WIDEST, PADDING] = [12, 60, 2];

type SheetValue = string | number | boolean | Date | null;

function sheetValue(cell: Cell): SheetValue {
  if (cell instanceof Date) return fitsSheet(cell) ? cell : cell.toISOString().slice(0, DAY_LENGTH);
  if (cell === null || typeof cell === 'number' || typeof cell === 'boolean') return cell;
  const text = typeof cell === 'string' ? cell : JSON.stringify(cell);
  // XLSX spells a control character as _x0001_, so text that looks like that needs an escape.
  if (text.length <= LONGEST_CELL) return text.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
  throw invalidArgument(
    `A value has ${text.length} characters, and an XLSX cell holds ${LONGEST_CELL}.`,
    'Export to .csv, or leave that field out.',
  );
}

function columnFor(values: SheetValue[], isTime: boolean): ColumnDef {
  const longest = values.reduce<number>(
    (most, value) => Math.max(most, value instanceof Date ? DAY_LENGTH : `${value ?? ''}`.length),
    isTime ? TIME_FORMAT.length : 0,
  );
  const width = Math.min(Math.max(longest + PADDING, NARROWEST), WIDEST);
  return isTime ? { width, numFmt: TIME_FORMAT } : { width };
}

export async function* writeXlsx(
  { columns: names, times }: TableLayout,
  pages: AsyncIterable<Cell[][]>,
): AsyncGenerator<Uint8Array> {
  const clock = new SheetTimes(times?.zone ?? 'UTC');
  const timeColumns = new Set(times?.columns);
  const valueOf = (cell: Cell, at: number): SheetValue =>
    sheetValue(typeof cell === 'string' && timeColumns.has(at) ? clock.cell(cell) : cell);
  async function* sheetPages(): AsyncGenerator<SheetValue[][], undefined> {
    for await (const page of pages) yield page.map((cells) => cells.map(valueOf));
  }
  const rest = sheetPages();
  try {
    // Widths stand before the rows in the file, so the first page alone decides them.
    const first = [names.map(sheetValue), ...((await rest.next()).value ?? [])];
    const columns = names.map((_name, at) =>
      columnFor(
        first.map((row) => row[at] ?? null),
        timeColumns.has(at),
      ),
    );
    const rows = async function* (): AsyncGenerator<SheetValue[]> {
      yield* first;
      for await (const page of rest) yield* page;
    };
    yield* writeXlsxStream(rows(), { name: 'Records', columns, freezePane: { rows: 1 } });
  } finally {
    await rest.return(undefined);
  }
}
