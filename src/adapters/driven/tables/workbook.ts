import { buffer } from 'node:stream/consumers';
import { invalidArgument, messageOf, SuppaError } from '../../../domain/base/errors.js';
import type { TableReading, TableSource } from '../../../domain/ports/tables.js';
import { readXlsx } from './xlsx.js';
import { xmlParts } from './xml-parts.js';

const MOST_SHEETS = 500;

function unreadable(name: string, error: unknown): SuppaError {
  if (error instanceof SuppaError) return error;
  return invalidArgument(
    `${name} cannot be read as a workbook: ${messageOf(error).replace(/\.$/, '')}.`,
    'Open it in a spreadsheet, and save it as .xlsx with no password, or as CSV.',
  );
}

/** Banks and accounting programs give any of these formats any of their endings. */
async function sheetsIn(bytes: Buffer): Promise<TableReading[]> {
  if (bytes.length === 0) throw new Error('it is empty');
  if (bytes.toString('hex', 0, 4) === 'd0cf11e0') return (await import('./xls.js')).readXls(bytes);
  if (bytes.toString('latin1', 0, 2) !== 'PK')
    throw new Error(
      `it is ${/^\W*</.test(bytes.toString('latin1', 0, 20)) ? 'a web page or XML' : 'text or another kind of file'} under a workbook's name`,
    );
  const parts = xmlParts(bytes);
  const content = parts.get('content.xml');
  return content ? (await import('./ods.js')).readOds(content) : readXlsx(parts);
}

export async function readWorkbook({ file }: TableSource): Promise<TableReading[]> {
  try {
    const sheets = await sheetsIn(await buffer(file.read()));
    if (sheets.length === 0 || sheets.length > MOST_SHEETS)
      throw new Error(`it has ${sheets.length} sheets, and may have from 1 to ${MOST_SHEETS}`);
    return sheets.map((sheet) => ({
      ...sheet,
      async *lines() {
        try {
          yield* sheet.lines();
        } catch (error) {
          throw unreadable(file.name, error);
        }
      },
    }));
  } catch (error) {
    throw unreadable(file.name, error);
  }
}
