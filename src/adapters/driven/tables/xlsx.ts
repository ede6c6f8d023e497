import { buffer } from 'node:stream/consumers';
import { unzipSync } from 'fflate';
import { readXlsx as readWorkbook, writeXlsxStream, type Workbook } from 'hucre/xlsx';
import { invalidArgument, messageOf } from '../../../domain/base/errors.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
import type { Cell, TableLayout, TableReading, TableSource } from '../../../domain/ports/tables.js';
import { sheetLines } from './sheet-lines.js';

const LARGEST_UNPACKED = 100_000_000;
const LONGEST_CELL = 32_767;
/** More than an import takes. */
const ROWS_OF_A_STRETCHED_SHEET = 250_000;

/** Reads only the archive's list of contents. */
function assertUnpacksSmall(bytes: Uint8Array): void {
  let size = 0;
  unzipSync(bytes, { filter: ({ originalSize }) => (size += originalSize) < 0 });
  if (size > LARGEST_UNPACKED) throw new Error(`it unpacks to over ${LARGEST_UNPACKED / 1e6} MB`);
}

/** One formatted cell in the last row stretches a sheet past what the library will hold. */
function workbookIn(bytes: Uint8Array): Promise<Workbook> {
  return readWorkbook(bytes, { readStyles: true }).catch((error: unknown) => {
    if (!/ spans \d+ rows /.test(messageOf(error))) throw error;
    return readWorkbook(bytes, { readStyles: true, range: `A1:XFD${ROWS_OF_A_STRETCHED_SHEET}` });
  });
}

export async function readXlsx({ file }: TableSource): Promise<TableReading[]> {
  const bytes = await buffer(file.read());
  try {
    assertUnpacksSmall(bytes);
    const { sheets } = await workbookIn(bytes);
    return sheets.map((sheet) => ({ name: sheet.name, lines: () => sheetLines(sheet) }));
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
