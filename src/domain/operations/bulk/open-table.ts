import { invalidArgument, toSuppaError, type SuppaError } from '../../base/errors.js';
import { forPerson } from '../../base/notices.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { FileContext, ReadContext } from '../../core/call/call-context.js';
import type { TableFormat, TableReading, TableSource } from '../../ports/tables.js';
import { bytesOf } from '../files/count-bytes.js';
import { givenFile, givesFile, nameAndSize, type GivenFile } from '../files/given-file.js';
import type { Columns } from './columns.js';
import { formatOf } from './file-formats.js';
import { joinHeaders, namesIn } from './header-rows.js';
import { isBlank, TableBody, type Layout, type TableRow } from './table-body.js';
import type { NumberHabits } from './typed-numbers.js';

export { isBlank, type TableRow };

/** JSON and XLSX are read whole, and the others as a stream. */
const LARGEST_MB: Record<TableFormat, number> = { csv: 50, jsonl: 50, json: 20, xlsx: 10 };
export const MOST_ROWS = 200_000;
const MOST_COLUMNS = 1000;
const ROWS_SEARCHED_FOR_HEADER = 30;

export interface TableArguments extends GivenFile {
  file_path?: string | undefined;
  sheet?: string | undefined;
  delimiter?: string | undefined;
  encoding?: string | undefined;
  decimal?: NumberHabits['decimal'];
  skip_hidden?: boolean | undefined;
}

export interface Table {
  name: string;
  /** How a preview names the file. */
  shown: string;
  /** Unset for `content`. */
  path: string | undefined;
  /** Where the file is text with one. */
  delimiter: string | undefined;
  /** The rows that are no records, such as totals. It fills as `records` is read. */
  leftOut: { row: number; reason: string }[];
  /** The lines that hold something, each with its headers. */
  records(): AsyncGenerator<TableRow>;
}

type Source = TableSource & { path?: string; shown?: string };

const formatOfText = (text = ''): TableFormat => (/^\s*[[{]\s*["{\]]/.test(text) ? 'json' : 'csv');

function givenSource({ delimiter, encoding, ...given }: TableArguments): Source {
  const { file_name: name, content } = given;
  const isText = content !== undefined;
  const file = givenFile(
    { ...given, file_name: name ?? (isText ? 'content' : undefined) },
    'Import its rows in several calls, each with the header, or use the suppa command.',
  );
  return {
    format: name === undefined ? formatOfText(content) : formatOf(file.name),
    file,
    shown: nameAndSize(file),
    delimiter,
    // Text has been decoded already, whatever its file was in.
    encoding: isText ? undefined : encoding,
  };
}

async function sourceOf({ disk }: FileContext, args: TableArguments): Promise<Source> {
  const { file_path, content, delimiter, encoding } = args;
  if ((file_path !== undefined) === givesFile(args))
    throw invalidArgument(
      'The call does not give exactly one source of rows.',
      disk.isAbsent ? 'Give content or content_base64.' : 'Give file_path or content.',
    );
  if (file_path === undefined) {
    // Bare text for a local server passes no HTTP request, and may be as long as any argument.
    if (disk.isAbsent || content === undefined || givesFile({ ...args, content: undefined }))
      return givenSource(args);
    const file = { name: 'content', size: content.length, read: () => bytesOf(content) };
    return { format: formatOfText(content), file, delimiter };
  }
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
  /** Its first row and its last. Both are 0 in JSON, which has no header. */
  first: number;
  last: number;
  names: string[];
  headerRows: string[][];
  known: number;
};

/** The early row, or pair of rows, that names the most fields. A title or a note may stand above it. */
async function findHeader(reading: TableReading, columns: Columns): Promise<Header> {
  const headerOf = (first: number, last: number, names: string[], headerRows = [names]): Header => {
    const known = new Set(names.filter((name) => columns.isKnown(name))).size;
    return { reading, first, last, names, headerRows, known };
  };
  let best: Header = { ...headerOf(0, 0, []), known: -1 };
  let above: Header | undefined;
  let seen = 0;
  try {
    for await (const { number, cells, keys } of reading.lines()) {
      if (cells.every(isBlank)) continue;
      if (cells.length > MOST_COLUMNS)
        throw invalidArgument(
          `Row ${number} has over ${MOST_COLUMNS} columns.`,
          'Keep only those to import.',
        );
      const row = keys ? headerOf(0, 0, keys) : headerOf(number, number, namesIn(cells));
      if (!keys && above?.last === number - 1) {
        const joined = joinHeaders(above.names, row.names, columns);
        const pair = joined && headerOf(above.first, number, joined, [above.names, row.names]);
        if (pair && (above === best || pair.known > best.known)) best = pair;
      }
      if (row.known > best.known) best = row;
      above = row;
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
  if (!isWorkbook || second?.known !== best.known) return best;
  throw invalidArgument(
    `The sheets ${quote(best.reading.name)} and ${quote(second.reading.name)} fit equally well.`,
    'Choose one with sheet.',
  );
}

/** The rows under the header that may be records. In JSON every record is one. */
async function* rowsUnder(
  { reading, first, last }: Header,
  body: TableBody,
  leaveOut: (row: number, reason: string) => void,
): AsyncGenerator<TableRow> {
  for await (const line of reading.lines()) {
    if (line.cells.every(isBlank)) continue;
    if (line.keys) yield { ...line, keys: line.keys };
    else if (line.number < first) leaveOut(line.number, 'it stands above the header');
    else if (line.number > last) for (const row of body.take(line)) yield row;
  }
  body.end();
}

function noteHeader(context: ReadContext, { first, last, names }: Header): void {
  if (last > first)
    context.note(
      forPerson(
        'interpreted',
        `The header is rows ${first} and ${last}, read as ${quote(names)}.`,
        `Заголовок займає рядки ${first} і ${last} та прочитаний як ${quote(names)}.`,
      ),
    );
  else if (first > 1)
    context.note(
      forPerson('interpreted', `The header is row ${first}.`, `Заголовок стоїть у рядку ${first}.`),
    );
}

/** Finds the sheet or the delimiter, and the header, by how well they fit the entity. */
export async function openTable(
  context: FileContext,
  args: TableArguments,
  columns: Columns,
): Promise<Table> {
  const source = await sourceOf(context, args);
  const all = await context.tables.read(source);
  const isWorkbook = source.format === 'xlsx';
  const readings = isWorkbook && args.sheet !== undefined ? [sheetNamed(all, args.sheet)] : all;
  const header = await bestHeader(readings, columns, isWorkbook);
  const { reading, names, headerRows } = header;
  if (isWorkbook && readings.length > 1)
    context.note(
      forPerson(
        'interpreted',
        `The sheet ${quote(reading.name)} was read. sheet chooses another.`,
        `Прочитано аркуш ${quote(reading.name)}. Інший можна вибрати через sheet.`,
      ),
    );
  noteHeader(context, header);
  const delimiter = source.format === 'csv' ? reading.name : undefined;
  const layout: Layout = { names, headerRows, isWorkbook, delimiter, decimal: args.decimal };
  const leftOut: Table['leftOut'] = [];
  const leaveOut = (row: number, reason: string): void => {
    if (leftOut.push({ row, reason }) > MOST_ROWS)
      throw invalidArgument(`${source.file.name} has over ${MOST_ROWS} rows.`, 'Split it.');
  };
  let wasRead = false;
  return {
    name: source.file.name,
    shown: source.shown ?? source.file.name,
    path: source.path,
    delimiter,
    leftOut,
    async *records() {
      // The file is read once more for its refused rows.
      leftOut.length = 0;
      let hidden = 0;
      for await (const row of rowsUnder(
        header,
        new TableBody(layout, columns, leaveOut),
        leaveOut,
      )) {
        if (row.isHidden) hidden += 1;
        if (row.isHidden && args.skip_hidden) leaveOut(row.number, 'it is hidden');
        else yield row;
      }
      leftOut.sort((a, b) => a.row - b.row);
      if (hidden > 0 && !args.skip_hidden && !wasRead)
        context.note(
          forPerson(
            'interpreted',
            `Hidden rows are read like the others: ${hidden}. skip_hidden leaves them out.`,
            `Приховані рядки прочитано разом з іншими: ${hidden}. Щоб їх пропустити, передайте skip_hidden.`,
          ),
        );
      wasRead = true;
    },
  };
}
