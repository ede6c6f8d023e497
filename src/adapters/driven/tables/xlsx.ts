import { unzipSync } from 'fflate';
import { writeXlsxStream } from 'hucre/xlsx';
import { buffer } from 'node:stream/consumers';
import readXlsxFile from 'read-excel-file/node';
import { invalidArgument, messageOf } from '../../../domain/errors.js';
import type { Json } from '../../../domain/json.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
import type { Cell, TableLayout, TableReading, TableSource } from '../../../domain/ports/tables.js';

const LARGEST_UNPACKED = 100_000_000;
const LONGEST_CELL = 32_767;

/** A sheet's times have no zone. They come as UTC, and a hair off, since they are kept as fractions. */
function jsonOf(cell: unknown): Json {
  if (cell instanceof Date) {
    return new Date(Math.round(cell.getTime() / 1000) * 1000)
      .toISOString()
      .slice(0, 19)
      .replace('T00:00:00', '');
  }
  return typeof cell === 'string' || typeof cell === 'number' || typeof cell === 'boolean'
    ? cell
    : '';
}

/** Reads only the archive's list of contents. */
function assertUnpacksSmall(bytes: Uint8Array): void {
  let size = 0;
  unzipSync(bytes, { filter: ({ originalSize }) => (size += originalSize) < 0 });
  if (size > LARGEST_UNPACKED) throw new Error(`it unpacks to over ${LARGEST_UNPACKED / 1e6} MB`);
}

export async function readXlsx({ file }: TableSource): Promise<TableReading[]> {
  const bytes = await buffer(file.read());
  try {
    assertUnpacksSmall(bytes);
    return (await readXlsxFile(bytes, { trim: false })).map(({ sheet, data }) => ({
      name: sheet,
      async *lines() {
        for (const [at, cells] of data.entries())
          yield { number: at + 1, cells: cells.map(jsonOf) };
      },
    }));
  } catch (error) {
    throw invalidArgument(
      `${file.name} cannot be read as XLSX: ${messageOf(error)}.`,
      'Save it again as XLSX with no password, or as CSV.',
    );
  }
}

function sheetValue(cell: Cell): string | number | boolean | Date | null {
  if (
    cell instanceof Date ||
    cell === null ||
    typeof cell === 'number' ||
    typeof cell === 'boolean'
  )
    return cell;
  const text = typeof cell === 'string' ? cell : JSON.stringify(cell);
  // XLSX spells a control character as _x0001_, so text that looks like that needs an escape.
  if (text.length <= LONGEST_CELL) return text.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
  throw invalidArgument(
    `A value has ${text.length} characters, and an XLSX cell holds ${LONGEST_CELL}.`,
    'Export to .csv, or leave that field out.',
  );
}

export function writeXlsx({ columns }: TableLayout, pages: AsyncIterable<Cell[][]>): Bytes {
  async function* rows(): AsyncGenerator<ReturnType<typeof sheetValue>[]> {
    yield columns;
    for await (const page of pages) for (const cells of page) yield cells.map(sheetValue);
  }
  return writeXlsxStream(rows(), { name: 'Records', freezePane: { rows: 1 } });
}
