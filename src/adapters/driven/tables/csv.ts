import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { invalidArgument, type SuppaError } from '../../../domain/base/errors.js';
import { clip } from '../../../domain/base/text/quote.js';
import type {
  Cell,
  ColumnFormat,
  Line,
  TableLayout,
  TableReading,
  TableSource,
} from '../../../domain/ports/tables.js';
import { isFormulaError } from './formula-errors.js';
import { swallowsRows, trimmedEnd, type ParsedRow } from './csv-quotes.js';
import { SheetTimes } from './sheet-times.js';
import { textPieces } from './text-pieces.js';

/** Where two split a header equally well, the first wins: a tab is the least likely in a value. */
const DELIMITERS = ['\t', ';', ',', '|'];
const LONGEST_ROW = 5_000_000;
/** As wide as a sheet can be, since a spreadsheet may pad each row with empty values. */
const MOST_VALUES = 16_384;
const BYTE_ORDER_MARK = '\uFEFF';

/** With its own leading apostrophes too, so that taking one off gives the text back. */
const LIKE_A_FORMULA = /^'*[=+\-@\t\r＝＋－＠]/;

const escaped = (text: string): string => (LIKE_A_FORMULA.test(text) ? `'${text}` : text);
/** Other programs write `="007"` to keep Excel from dropping the zeros. */
const unescaped = (text: string): string =>
  text.startsWith("'") && LIKE_A_FORMULA.test(text)
    ? text.slice(1)
    : (/^="([^"]*)"$/.exec(text)?.[1] ?? text);

/** A Markdown table writes a bar inside a cell as `\|`. */
function withEscapedBars(values: string[]): string[] {
  const cells: string[] = [];
  for (const value of values) {
    const start = cells.at(-1)?.endsWith('\\') ? cells.pop()?.slice(0, -1) : undefined;
    // The parser has taken off the space after the bar.
    cells.push(start === undefined ? value : `${start}|${start.endsWith(' ') ? ' ' : ''}${value}`);
  }
  return cells;
}

function tooLarge(row: number): SuppaError {
  return invalidArgument(
    `Row ${row} has over ${MOST_VALUES} values or ${LONGEST_ROW} bytes.`,
    'Look there for a quote that is never closed, or for missing line breaks.',
  );
}

function strayQuote(row: number): SuppaError {
  return invalidArgument(
    `Row ${row} opens a quote that takes in the lines below it.`,
    'Close the quote on its line or delete it. If those lines are one value, save the table as .xlsx.',
  );
}

async function* csvLines(source: TableSource, delimiter: string): AsyncGenerator<Line> {
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    raw: true,
    max_record_size: LONGEST_ROW,
    // Empty values have no size. This leaves the rest of a wide row in one value, which has.
    ignore_last_delimiters: MOST_VALUES + 1,
  });
  // A failure on the way reaches the loop below through the parser.
  const records: AsyncIterable<ParsedRow> = pipeline(textPieces(source), parser, () => undefined);
  let number = 0;
  let width = 0;
  try {
    for await (const row of records) {
      const { record, raw } = row;
      number += 1;
      if (record.length > MOST_VALUES) throw tooLarge(number);
      if (swallowsRows(row, delimiter, width)) throw strayQuote(number);
      if (record.length > 1) width = record.length;
      // DOS programs end a file with this character.
      if (raw.trim() === '\x1a') continue;
      const values = delimiter === '|' && raw.startsWith('|') ? withEscapedBars(record) : record;
      const cells = values.map((value) => unescaped(trimmedEnd(value, raw)));
      yield cells.some(isFormulaError)
        ? { number, cells, failed: cells.flatMap((cell, at) => (isFormulaError(cell) ? at : [])) }
        : { number, cells };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_MAX_RECORD_SIZE') throw tooLarge(parser.info.records + 1);
    const message = `Row ${parser.info.records + 1} is not valid CSV: ${clip(error.message, 200)}.`;
    throw invalidArgument(
      message,
      'A value with a quote in it goes in quotes, with that quote doubled.',
    );
  }
}

export function readCsv(source: TableSource): TableReading[] {
  const delimiters = source.delimiter === undefined ? DELIMITERS : [source.delimiter];
  return delimiters.map((name) => ({ name, lines: () => csvLines(source, name) }));
}

function textOf(cell: Cell, delimiter: string): string {
  if (cell === null) return '';
  if (typeof cell === 'string') return escaped(cell);
  // Where Excel expects semicolons, it expects decimal commas.
  if (typeof cell === 'number')
    return delimiter === ';' ? String(cell).replace('.', ',') : String(cell);
  return cell instanceof Date ? cell.toISOString().slice(0, 10) : JSON.stringify(cell);
}

/** Writes a column's times as a spreadsheet reads them, if its format has a zone. */
function localTimes(format: ColumnFormat | undefined): ((cell: Cell) => Cell) | undefined {
  if (typeof format !== 'object' || !('zone' in format)) return undefined;
  const clock = new SheetTimes(format.zone);
  return (cell) => {
    const time = typeof cell === 'string' ? clock.cell(cell) : cell;
    return time instanceof Date ? time.toISOString().replace(/T(.*?)(\.000)?Z/, ' $1') : time;
  };
}

export async function* writeCsv(
  { columns, delimiter, formats = [] }: TableLayout,
  pages: AsyncIterable<Cell[][]>,
): AsyncGenerator<Uint8Array> {
  // The CSV library would take a third of a large export's time to do this.
  const quoted = (value: string): string =>
    value.includes(delimiter) || /["\r\n]/.test(value) || value.trim() !== value
      ? `"${value.replaceAll('"', '""')}"`
      : value;
  const text = (rows: Cell[][]): string =>
    rows
      .map((cells) => `${cells.map((cell) => quoted(textOf(cell, delimiter))).join(delimiter)}\r\n`)
      .join('');
  // Without the mark, Excel reads UTF-8 in the system's code page.
  yield Buffer.from(BYTE_ORDER_MARK + text([columns]));
  const clocks = formats.map(localTimes);
  const shown = (cells: Cell[]): Cell[] => cells.map((cell, at) => clocks[at]?.(cell) ?? cell);
  for await (const rows of pages)
    yield Buffer.from(text(clocks.some(Boolean) ? rows.map(shown) : rows));
}
