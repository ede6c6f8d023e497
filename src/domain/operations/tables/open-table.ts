import { invalidArgument } from '../../base/errors.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { FileContext, ReadContext } from '../../core/call/call-context.js';
import type { Line, TableReading } from '../../ports/tables.js';
import { isBlankCell } from './blank-cells.js';
import type { Columns } from './columns.js';
import { findHeader, type Header } from './find-header.js';
import { openFile, type FileArguments, type OpenedFile } from './open-file.js';
import { leftOut, type Verdict } from './row-facts.js';
import { TableBody, type TableRow } from './table-body.js';
import type { NumberHabits } from './typed-numbers.js';

const MOST_ROWS = 200_000;
/** A spreadsheet may pad its CSV with empty rows, down to its own last one. */
const LAST_ROW = 1_100_000;

export interface TableArguments extends FileArguments {
  sheet?: string | undefined;
  header_row?: number | undefined;
  decimal?: NumberHabits['decimal'];
  skip_hidden?: boolean | undefined;
  every_row?: boolean | undefined;
}

export interface Table {
  name: string;
  /** How a preview names the file. */
  shown: string;
  /** Unset for `content`. */
  path: string | undefined;
  /** Where the file is text with one. */
  delimiter: string | undefined;
  /** Empty for JSON with no record. */
  headers: string[];
  /** Its rows are those of a query, which nobody can mend in a file. */
  isComputed?: boolean;
  /** The rows that are no records, such as totals. */
  leftOut: { row: number; reason: string }[];
  /** The lines that hold something, each with its headers. */
  records(): AsyncGenerator<TableRow>;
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

/** The same lines, refused once there are too many. */
function bounded(reading: TableReading, name: string): TableReading {
  async function* lines(): AsyncGenerator<Line> {
    let rows = 0;
    for await (const line of reading.lines()) {
      if (line.keys || !line.cells.every(isBlankCell)) rows += 1;
      if (rows > MOST_ROWS + (line.keys ? 0 : 1) || line.number > LAST_ROW)
        throw invalidArgument(`${name} has over ${MOST_ROWS} rows.`, 'Split it.');
      yield line;
    }
  }
  return { ...reading, lines };
}

function noteReading(
  context: ReadContext,
  { name, lacksFormats }: TableReading,
  hasOthers: boolean,
): void {
  if (hasOthers)
    context.note(
      forPerson(
        'interpreted',
        `The sheet ${quote(name)} was read. sheet chooses another.`,
        `Прочитано аркуш ${quote(name)}. Інший можна вибрати через sheet.`,
      ),
    );
  if (lacksFormats)
    context.note(
      forPerson(
        'interpreted',
        'Only values and dates are known of an .xls file: 20% is read as 0.2 and a code shown as 007 as 7, hidden rows are read too, links are not, and the first cell of a text formula that was filled down is empty. Save it as .xlsx if those matter.',
        'Із файлу .xls відомі лише значення й дати: 20% буде прочитано як 0,2, а код, показаний як 007, як 7; приховані рядки прочитано теж, посилання ні, а перша клітинка протягнутої текстової формули буде порожньою. Якщо це важливо, збережіть файл як .xlsx.',
      ),
    );
}

const hiddenRows = (count: number): Remark =>
  forPerson(
    'interpreted',
    `Hidden rows are read like the others: ${count}. skip_hidden leaves them out.`,
    `Приховані рядки прочитано разом з іншими: ${count}. Щоб їх пропустити, передайте skip_hidden.`,
  );

/** Reads the table through once, to judge its rows. In JSON every object is a record. */
async function judged(
  context: ReadContext,
  { reading, first, last }: Header,
  body: TableBody,
  skipsHidden: boolean,
): Promise<Map<number, Verdict>> {
  const [above, hidden] = [new Array<number>(), new Array<number>()];
  async function* lines(): AsyncGenerator<Line> {
    for await (const line of reading.lines()) {
      if (line.keys) return;
      if (line.cells.every(isBlankCell)) continue;
      if (line.number < first) above.push(line.number);
      if (line.number <= last) continue;
      if (line.isHidden) hidden.push(line.number);
      yield line;
    }
  }
  const verdicts = await body.verdictsOn(lines());
  const hiddenRecords = hidden.filter((row) => verdicts.get(row)?.isDoubt !== false);
  for (const row of above) verdicts.set(row, leftOut('it stands above the header'));
  if (skipsHidden) for (const row of hiddenRecords) verdicts.set(row, leftOut('it is hidden'));
  else if (hiddenRecords.length > 0) context.note(hiddenRows(hiddenRecords.length));
  return verdicts;
}

export type Readings = { source: OpenedFile; readings: TableReading[] };

/** The ways to read a file that its arguments leave open. */
export async function openReadings(context: FileContext, args: TableArguments): Promise<Readings> {
  const source = await openFile(context, args);
  const all = (await context.tables.read(source)).map((one) => bounded(one, source.file.name));
  const sheet = source.format === 'workbook' ? args.sheet : undefined;
  return { source, readings: sheet === undefined ? all : [sheetNamed(all, sheet)] };
}

/** A file's rows under their header, without those that are no records. */
export async function tableIn(
  context: FileContext,
  { source, readings }: Readings,
  args: TableArguments,
  columns: Columns,
): Promise<Table> {
  const { format, file } = source;
  const isWorkbook = format === 'workbook';
  const header = await findHeader(readings, columns, { format, row: args.header_row });
  const { reading, headerRows, last } = header;
  noteReading(context, reading, isWorkbook && readings.length > 1);
  noteHeader(context, header);

  const names = format.startsWith('json') ? header.names : columns.withLetters(header.names);
  const delimiter = format === 'csv' ? reading.name : undefined;
  const { decimal, every_row: isAllRecords = false, skip_hidden: skipsHidden = false } = args;
  const body = new TableBody(
    { names, headerRows, isWorkbook, delimiter, decimal, isAllRecords },
    columns,
  );
  const verdicts = await judged(context, header, body, skipsHidden);
  // In text a cell beyond the header tells of a stray delimiter. In a sheet it is one more column.
  const keysOf = ({ cells }: Line): string[] =>
    isWorkbook && cells.length > names.length
      ? cells.map((_cell, at) => names[at] ?? columns.letterAt(at))
      : names;
  return {
    name: file.name,
    shown: source.shown ?? file.name,
    path: source.path === '-' ? undefined : source.path,
    delimiter,
    headers: names,
    leftOut: [...verdicts]
      .flatMap(([row, { isDoubt, reason }]) => (isDoubt ? [] : { row, reason }))
      .sort((a, b) => a.row - b.row),
    async *records() {
      for await (const line of reading.lines()) {
        const verdict = verdicts.get(line.number);
        if (line.number <= last || verdict?.isDoubt === false || line.cells.every(isBlankCell))
          continue;
        yield {
          ...line,
          keys: line.keys ?? keysOf(line),
          ...(verdict && { doubt: verdict.reason }),
        };
      }
    },
  };
}
