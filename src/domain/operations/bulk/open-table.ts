import { invalidArgument, toSuppaError, type SuppaError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { textsOf } from '../../core/read/titles.js';
import type { Line, TableFormat, TableReading, TableSource } from '../../ports/tables.js';
import { bytesOf } from '../files/count-bytes.js';
import { isMisdecoded, MISDECODED, SET_ENCODING } from './cell-values.js';
import type { Columns } from './columns.js';
import { formatOf } from './file-formats.js';

/** JSON and XLSX are read whole, and the others as a stream. */
const LARGEST_MB: Record<TableFormat, number> = { csv: 50, jsonl: 50, json: 20, xlsx: 10 };
export const MOST_ROWS = 200_000;
const MOST_COLUMNS = 1000;
const ROWS_SEARCHED_FOR_HEADER = 30;

export interface TableArguments {
  file_path?: string | undefined;
  content?: string | undefined;
  sheet?: string | undefined;
  delimiter?: string | undefined;
  encoding?: string | undefined;
  skip_hidden?: boolean | undefined;
}

export interface TableRow extends Line {
  keys: string[];
  /** Why it may be no record. Such a row is refused. */
  doubt?: string;
}

export interface Table {
  name: string;
  /** Unset for `content`. */
  path: string | undefined;
  /** Where the file is text with one. */
  delimiter: string | undefined;
  /** The rows that are no records, such as totals. It fills as `records` is read. */
  leftOut: { row: number; reason: string }[];
  /** The lines that hold something, each with its headers. */
  records(): AsyncGenerator<TableRow>;
}

export const isBlank = (cell: Json | undefined): boolean =>
  cell == null || (typeof cell === 'string' && cell.trim() === '');

async function sourceOf(
  { disk }: CallContext,
  { file_path, content, delimiter, encoding }: TableArguments,
): Promise<TableSource & { path?: string }> {
  if (content !== undefined && file_path === undefined) {
    return {
      format: /^\s*[[{]\s*["{\]]/.test(content) ? 'json' : 'csv',
      file: { name: 'content', size: content.length, read: () => bytesOf(content) },
      delimiter,
    };
  }
  if (file_path === undefined || content !== undefined)
    throw invalidArgument(
      'The call does not give exactly one source of rows.',
      'Give file_path or content.',
    );
  const file = await disk.open(file_path);
  const format = formatOf(file.name);
  if (file.size <= LARGEST_MB[format] * 1e6)
    return { format, file, path: file.path, delimiter, encoding };
  throw invalidArgument(
    `${file.name} is over the limit of ${LARGEST_MB[format]} MB for its format.`,
    `Split it. CSV may have ${LARGEST_MB.csv} MB.`,
  );
}

type Header = {
  reading: TableReading;
  number: number;
  names: string[];
  known: number;
  above: number;
};

/** The early row that names the most fields. A title or a note may stand above it. */
async function findHeader(reading: TableReading, columns: Columns): Promise<Header> {
  let best: Header = { reading, number: 0, names: [], known: -1, above: 0 };
  let seen = 0;
  try {
    for await (const { number, cells, keys } of reading.lines()) {
      if (cells.every(isBlank)) continue;
      if (cells.length > MOST_COLUMNS)
        throw invalidArgument(
          `Row ${number} has over ${MOST_COLUMNS} columns.`,
          'Keep only those to import.',
        );
      const names = keys ?? cells.map((cell) => (textsOf(cell)[0] ?? '').trim());
      const known = new Set(names.filter((name) => columns.isKnown(name))).size;
      if (known > best.known)
        best = { reading, number: keys ? 0 : number, names, known, above: keys ? 0 : seen };
      if ((seen += 1) >= ROWS_SEARCHED_FOR_HEADER) break;
    }
  } catch (error) {
    // A wrong delimiter can break the quotes. The right one meets its faults again later.
    if (best.known <= 0) throw error;
  }
  return best;
}

function sheetNamed(readings: TableReading[], sheet: string): TableReading {
  const found =
    readings.find(({ name }) => fold(name) === fold(sheet)) ?? readings[Number(sheet) - 1];
  if (found) return found;
  throw invalidArgument(
    `There is no sheet ${quote(sheet)}.`,
    `Give one of: ${listSome(
      readings.map(({ name }) => name),
      30,
    )}.`,
  );
}

function noHeader(names: string[]): SuppaError {
  if (names.length === 0)
    return invalidArgument('The file is empty.', 'Give a header and at least one row.');
  if (names.some(isMisdecoded))
    return invalidArgument(`The header ${quote(names.join(', '))} ${MISDECODED}`, SET_ENCODING);
  return invalidArgument(
    `No column matches a field. The first row has ${quote(names)}.`,
    "Name the entity's fields in a header row, or give mapping_json.",
  );
}

async function bestHeader(
  readings: TableReading[],
  columns: Columns,
  isWorkbook: boolean,
): Promise<Header> {
  const results = await Promise.allSettled(readings.map((reading) => findHeader(reading, columns)));
  const headers = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  const [best, second] = headers.sort(
    (a, b) => b.known - a.known || (isWorkbook ? 0 : b.names.length - a.names.length),
  );
  if (!best || best.known <= 0) {
    const failure = results.find((result) => result.status === 'rejected');
    throw failure ? toSuppaError(failure.reason) : noHeader(best?.names ?? []);
  }
  if (best.names.some(isMisdecoded)) throw noHeader(best.names);
  if (!isWorkbook || second?.known !== best.known) return best;
  throw invalidArgument(
    `The sheets ${quote(best.reading.name)} and ${quote(second.reading.name)} fit equally well.`,
    'Choose one with sheet.',
  );
}

/** A record may be called Total, but then it hardly comes last with nothing but numbers beside its name. */
function isTotal({ cells }: Line): boolean {
  const [first, ...sums] = cells.filter((cell) => !isBlank(cell)).flatMap(textsOf);
  const isSum = (text: string): boolean => /^[-\d\s.,]+$/.test(text);
  return (
    /^((grand )?total|разом|всього|усього|итого):?$/.test(fold(first ?? '')) &&
    sums.length > 0 &&
    sums.every(isSum)
  );
}

/** Tells a header met again, or the lower half of one whose cells are merged over two rows. */
function repeatOf(names: string[], columns: Columns): (cells: Json[]) => boolean {
  const known = [...names.entries()].filter(([, name]) => columns.isKnown(name));
  const telling = known.length > 1 ? known : [...names.entries()];
  return (cells) =>
    telling.length > 1 &&
    telling.every(([at, name]) => name === (textsOf(cells[at])[0] ?? '').trim());
}

/** Finds the sheet or the delimiter, and the header, by how well they fit the entity. */
export async function openTable(
  context: CallContext,
  args: TableArguments,
  columns: Columns,
): Promise<Table> {
  const source = await sourceOf(context, args);
  const all = await context.tables.read(source);
  const isWorkbook = source.format === 'xlsx';
  const readings = isWorkbook && args.sheet !== undefined ? [sheetNamed(all, args.sheet)] : all;
  const { reading, number: start, names, above } = await bestHeader(readings, columns, isWorkbook);
  if (isWorkbook && readings.length > 1)
    context.note(`The sheet ${quote(reading.name)} was read. sheet chooses another.`);
  if (above > 0) context.note(`The header is row ${start}. What stands above it was skipped.`);
  const repeatsHeader = repeatOf(names, columns);
  return {
    name: source.file.name,
    path: source.path,
    delimiter: source.format === 'csv' ? reading.name : undefined,
    leftOut: [],
    async *records() {
      let last: TableRow | undefined;
      for await (const { number, cells, keys } of reading.lines()) {
        if (number <= start || cells.every(isBlank) || (!keys && repeatsHeader(cells))) continue;
        if (last) yield last;
        last = { number, cells, keys: keys ?? names };
      }
      if (last && start > 0 && isTotal(last))
        context.note(`Row ${last.number} was skipped as a total.`);
      else if (last) yield last;
    },
  };
}
