import { buffer } from 'node:stream/consumers';
import { readXlsx as readWorkbook, type Workbook } from 'hucre/xlsx';
import { invalidArgument, messageOf } from '../../../domain/base/errors.js';
import type { TableReading, TableSource } from '../../../domain/ports/tables.js';
import { mendWorkbook, withoutBlankCells } from './mend-workbook.js';
import { sheetLines } from './sheet-lines.js';

/** The part of the library's refusal that a person can act on. */
const stretchIn = (error: unknown): string | undefined =>
  /Sheet .* spans \d+ rows x \d+ columns/.exec(messageOf(error))?.[0];

/** One formatted cell in the last row stretches a sheet past what the library will hold. */
async function workbookIn(bytes: Uint8Array): Promise<Workbook> {
  return readWorkbook(mendWorkbook(bytes), { readStyles: true }).catch((error: unknown) => {
    if (stretchIn(error) === undefined) throw error;
    return readWorkbook(mendWorkbook(bytes, withoutBlankCells), { readStyles: true });
  });
}

export async function readXlsx({ file }: TableSource): Promise<TableReading[]> {
  const bytes = await buffer(file.read());
  try {
    const { sheets, dateSystem } = await workbookIn(bytes);
    return sheets.map((sheet) => ({
      name: sheet.name,
      lines: () => sheetLines(sheet, dateSystem === '1904'),
    }));
  } catch (error) {
    const stretch = stretchIn(error);
    throw invalidArgument(
      `${file.name} cannot be read as XLSX: ${stretch ?? messageOf(error)}.`,
      stretch === undefined
        ? 'Save it again as .xlsx with no password, or as CSV.'
        : 'Delete what stands far below or beside the table, or save the sheet as CSV.',
    );
  }
}
