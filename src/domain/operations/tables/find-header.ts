import { invalidArgument, toSuppaError, type SuppaError } from '../../base/errors.js';
import { columnLetters } from '../../base/text/column-letters.js';
import { quote } from '../../base/text/quote.js';
import { isNumber, isTime } from '../../platform/field-kinds.js';
import type { Line, TableFormat, TableReading } from '../../ports/tables.js';
import { isBlankCell } from './blank-cells.js';
import type { Columns } from './columns.js';
import { joinHeaders, namesIn } from './header-rows.js';
import { looksLikeDate } from './row-facts.js';
import { amountIn } from './running-sums.js';

const MOST_COLUMNS = 1000;
const ROWS_SEARCHED = 30;
/** Past this many empty rows the file is taken to have no header. */
const LAST_ROW_SEARCHED = 1000;

export type Header = {
  reading: TableReading;
  /** Its first row and its last. Both are 0 where there is none, as in JSON. */
  first: number;
  last: number;
  names: string[];
  headerRows: string[][];
  /** How many fields it names, and -1 if there is no row at all. */
  known: number;
};

/** The early rows that hold something. */
export async function* earlyLines(reading: TableReading, from = 0): AsyncGenerator<Line> {
  let seen = 0;
  for await (const line of reading.lines()) {
    const { number, cells } = line;
    if (seen === 0 && !line.keys && number > from + LAST_ROW_SEARCHED && cells.every(isBlankCell))
      return;
    if (number < from || cells.every(isBlankCell)) continue;
    if (cells.length > MOST_COLUMNS)
      throw invalidArgument(
        `Row ${number} has over ${MOST_COLUMNS} columns.`,
        'Keep only those to import.',
      );
    yield line;
    if ((seen += 1) >= ROWS_SEARCHED) return;
  }
}

class HeaderSearch {
  constructor(
    private readonly reading: TableReading,
    private readonly columns: Columns,
  ) {}

  /** The early row, or pair of rows, that names the most fields. A title or a note may stand above it. */
  async best(): Promise<Header> {
    let best: Header = { ...this.headerOf(0, 0, []), known: -1 };
    let above: Header | undefined;
    try {
      for await (const { number, cells, keys } of earlyLines(this.reading)) {
        const row = keys
          ? this.headerOf(0, 0, keys)
          : this.headerOf(number, number, namesIn(cells));
        if (!keys && above?.last === number - 1) {
          const joined = joinHeaders(above.names, row.names, this.columns);
          const pair =
            joined && this.headerOf(above.first, number, joined, [above.names, row.names]);
          if (pair && (above === best || pair.known > best.known)) best = pair;
        }
        if (row.known > best.known) best = row;
        above = row;
      }
    } catch (error) {
      // A wrong delimiter can break the quotes. The right one meets its faults again later.
      if (best.known <= 0) throw error;
    }
    return best;
  }

  /** With 0 the columns are named by their letters. */
  async at(row: number): Promise<Header> {
    const lines: Line[] = [];
    for await (const line of earlyLines(this.reading, row)) lines.push(line);
    const [first] = lines;
    if (first?.keys) return this.headerOf(0, 0, first.keys);
    if (row > 0) return this.headerOf(row, row, first?.number === row ? namesIn(first.cells) : []);
    // A wrong delimiter splits a few rows at their decimal commas, and the right one splits them all.
    const widths = lines.map(({ cells }) => cells.length).sort((a, b) => a - b);
    const length = widths[widths.length >> 1] ?? 0;
    return this.headerOf(
      0,
      0,
      Array.from({ length }, (_none, at) => columnLetters(at)),
    );
  }

  private headerOf(first: number, last: number, names: string[], headerRows = [names]): Header {
    const known = new Set(names.filter((name) => this.columns.isKnown(name))).size;
    return { reading: this.reading, first, last, names, headerRows, known };
  }
}

const BY_LETTER = 'by letter in mapping_json, as in {"A":"title","B":"amount"}';
const NAME_BY_LETTER = `give header_row=0, and name the columns ${BY_LETTER}`;

function seemsHeaderless(names: string[]): SuppaError {
  return invalidArgument(
    `The file seems to have no header: its first row has ${quote(names)}.`,
    `If so, ${NAME_BY_LETTER}. If that row is the header, give its number as header_row.`,
  );
}

export const isValue = (name: string): boolean =>
  looksLikeDate(name) || amountIn(name, {}) !== undefined;

function noHeader(names: string[], row: number | undefined): SuppaError {
  if (names.length === 0)
    return row
      ? invalidArgument(`Row ${row} is empty.`, "Give the header's number as header_row.")
      : invalidArgument('The file is empty.', 'Give a header, even if there are no rows.');
  if (row === 0) return invalidArgument('No column has a field.', `Name the columns ${BY_LETTER}.`);
  if (row === undefined && names.some(isValue)) return seemsHeaderless(names);
  return invalidArgument(
    `No column matches a field. The ${row ? 'header' : 'first row'} has ${quote(names)}.`,
    `Name the entity's fields in a header row, or give mapping_json. For a file with no header, ${NAME_BY_LETTER}.`,
  );
}

/** A caller who maps the cells of the first record would lose that record. */
function assertNoRecord({ names, first }: Header, columns: Columns): void {
  const isOwnValue = (name: string): boolean => {
    const field = columns.slotOf(name)?.field;
    return (
      field !== undefined &&
      (looksLikeDate(name) ? isTime(field) : isNumber(field) && isValue(name))
    );
  };
  if (first > 0 && names.some(isOwnValue)) throw seemsHeaderless(names);
}

/** Finds the sheet or the delimiter, and the header, by how well they fit the entity. `row` is the caller's word. */
export async function findHeader(
  readings: TableReading[],
  columns: Columns,
  { format, row }: { format: TableFormat; row: number | undefined },
): Promise<Header> {
  const isWorkbook = format === 'workbook';
  const searches = readings.map((reading) => new HeaderSearch(reading, columns));
  const results = await Promise.allSettled(
    searches.map((one) => (row === undefined ? one.best() : one.at(row))),
  );
  const headers = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  // Where no header decides, the first delimiter that splits the rows wins, so a decimal comma does not.
  const scoresOf = ({ known, names }: Header): [number, number] =>
    isWorkbook
      ? [known, 0]
      : row === 0 || known <= 0
        ? [0, Math.min(names.length, 2)]
        : [known, names.length];
  const [best, second] = headers.sort((a, b) => {
    const [ours, theirs] = [scoresOf(a), scoresOf(b)];
    return theirs[0] - ours[0] || theirs[1] - ours[1];
  });
  if (best?.known === -1 && format.startsWith('json')) return best;
  if (!best || best.known <= 0) {
    const failure = results.find((result) => result.status === 'rejected');
    throw failure ? toSuppaError(failure.reason) : noHeader(best?.names ?? [], row);
  }
  if (isWorkbook && second?.known === best.known)
    throw invalidArgument(
      `The sheets ${quote(best.reading.name)} and ${quote(second.reading.name)} fit equally well.`,
      'Choose one with sheet.',
    );
  if (row === undefined) assertNoRecord(best, columns);
  return best;
}
