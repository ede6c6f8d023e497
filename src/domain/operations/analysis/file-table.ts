import * as z from 'zod';
import { hasCode, invalidArgument } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { forAgent, forPerson } from '../../base/notices.js';
import { columnLetters } from '../../base/text/column-letters.js';
import { includesName } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { idRanges, listSome, quote } from '../../base/text/quote.js';
import { localPath, shortText } from '../../core/call/argument-types.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { SqlDatabase, SqlTable, SqlValue } from '../../ports/sql.js';
import { assertNoPath } from '../files/assert-no-path.js';
import { isBlankCell } from '../tables/blank-cells.js';
import { CellValues, failedFormula } from '../tables/cell-values.js';
import { openReadings, tableIn, type Table } from '../tables/open-table.js';
import { fileArguments, tableArguments } from '../tables/table-arguments.js';
import type { TableRow } from '../tables/table-body.js';
import { distinctName } from './distinct-name.js';
import { FileColumn } from './file-column.js';
import { columnsOfFile } from './file-header.js';

const ROWS_AT_ONCE = 1000;
const MOST_COLUMNS = 1000;

const fileShape = z.strictObject({
  ...fileArguments,
  ...tableArguments,
  text_columns: z.array(shortText).default([]),
});

type FileOptions = z.output<typeof fileShape>;

function optionsIn(name: string, given: Json): FileOptions {
  const path = localPath.safeParse(given).data;
  const short = typeof given === 'number' ? { file_id: given } : path && { file_path: path };
  const { data, error } = fileShape.safeParse(short ?? given);
  if (data) return data;
  throw invalidArgument(
    `files_json, ${name}: ${error.issues.map((one) => [...one.path, one.message].join(': ')).join('; ')}.`,
    `Give a path, or an object with some of: ${Object.keys(fileShape.shape).join(', ')}.`,
  );
}

/** A file of `files_json`. It is read once for its columns and their types, and again for its rows. */
export class FileTable {
  /** By the header and its place among those of the same name. */
  private readonly columns = new Map<string, FileColumn>();
  private readonly cells: CellValues;
  private last: { keys: string[]; columns: FileColumn[] } | undefined;

  private constructor(
    private readonly context: FileContext,
    private readonly name: string,
    private readonly table: Table,
    private readonly options: FileOptions,
  ) {
    const { date_order: dateOrder, decimal } = options;
    this.cells = new CellValues(context, { dateOrder, decimal, delimiter: table.delimiter });
  }

  static async open(context: FileContext, name: string, given: Json): Promise<FileTable> {
    const options = optionsIn(name, given);
    assertNoPath(
      context,
      { 'path in files_json': options.file_path },
      'Give its content or its file_id.',
    );
    const readings = await openReadings(context, options);
    const columns = await columnsOfFile(readings, options.header_row);
    const file = new FileTable(
      context,
      name,
      await tableIn(context, readings, options, columns),
      options,
    );
    await file.learn();
    return file;
  }

  get definition(): SqlTable {
    return { name: this.name, columns: [...this.columns.values()].map((one) => one.definition) };
  }

  async load(database: SqlDatabase, read: string[]): Promise<void> {
    const wanted = [...this.columns.values()].filter(({ name }) => read.includes(name));
    // A table that is only counted needs its rows too.
    const names = wanted.length > 0 ? wanted.map(({ name }) => name) : ['rowid'];
    const rows: SqlValue[][] = [];
    for await (const line of this.table.records()) {
      const row: SqlValue[] = wanted.length > 0 ? [] : [null];
      for (const column of wanted) row.push(await this.valueIn(line, column));
      if (rows.push(row) === ROWS_AT_ONCE) await database.insert(this.name, names, rows.splice(0));
    }
    await database.insert(this.name, names, rows);
    for (const { name } of wanted.filter(({ hasPercents }) => hasPercents))
      this.context.note(
        forAgent('interpreted', `${quote(name)} is read as fractions: 60% is 0.6.`),
      );
  }

  private async learn(): Promise<void> {
    this.columnsOf(this.table.headers);
    for await (const line of this.table.records()) {
      this.assertRecord(line);
      for (const [at, column] of this.columnsOf(line.keys).entries())
        column.learn(line.cells[at] ?? null, line.shown?.[at]);
    }
    if (this.columns.size === 0)
      throw invalidArgument(`${this.table.name} has no columns.`, 'Give a file with a header.');
    this.assertTextColumnsExist();
    const rows = idRanges(this.table.leftOut.map(({ row }) => row));
    const reasons = [...new Set(this.table.leftOut.map(({ reason }) => reason))]
      .slice(0, 5)
      .join('; ');
    if (rows !== '')
      this.context.note(
        forPerson(
          'left_out',
          `The table ${this.name} leaves out the rows ${rows}: ${reasons}.`,
          `До таблиці ${this.name} не ввійшли рядки ${rows}: це заголовки чи підсумки.`,
        ),
      );
  }

  private assertTextColumnsExist(): void {
    const names = [...this.columns.values()].map(({ name }) => name);
    const stranger = this.options.text_columns.find((name) => !includesName(names, name));
    if (stranger === undefined) return;
    throw invalidArgument(
      `text_columns names ${quote(stranger)}, which ${this.table.name} lacks.${nearestHint(stranger, names)}`,
      `Its columns are: ${listSome(names, 30)}.`,
    );
  }

  private assertRecord({ number, doubt, keys, cells }: TableRow): void {
    const place = `Row ${number} of ${this.table.name}`;
    if (doubt !== undefined)
      throw invalidArgument(
        `${place}: ${doubt}`,
        'Options such as every_row go with the file, in files_json.',
      );
    if (!cells.slice(keys.length).every(isBlankCell))
      throw invalidArgument(
        `${place} has more cells than the ${keys.length} of the header.`,
        'Put a value that holds the delimiter in quotes, or give header_row or delimiter.',
      );
  }

  private columnsOf(keys: string[]): FileColumn[] {
    if (this.last?.keys === keys) return this.last.columns;
    const columns = keys.map((key, at) => {
      const id = `${keys.slice(0, at).filter((one) => one === key).length} ${key}`;
      return (
        this.columns.get(id) ?? this.addColumn(id, key.replace(/\s+/g, ' ') || columnLetters(at))
      );
    });
    this.last = { keys, columns };
    return columns;
  }

  private addColumn(id: string, header: string): FileColumn {
    if (this.columns.size === MOST_COLUMNS)
      throw invalidArgument(
        `${this.table.name} has over ${MOST_COLUMNS} columns.`,
        'Keep only those to query.',
      );
    const name = distinctName(
      header,
      [...this.columns.values()].map((one) => one.name),
    );
    const column = new FileColumn(name, this.cells, includesName(this.options.text_columns, name));
    this.columns.set(id, column);
    return column;
  }

  private async valueIn(line: TableRow, column: FileColumn): Promise<SqlValue> {
    const at = this.columnsOf(line.keys).indexOf(column);
    try {
      if (line.failed?.includes(at) && !includesName(this.options.text_columns, column.name))
        throw failedFormula(line.cells[at] ?? null);
      return await column.read(this.context, line.cells[at] ?? null, line.shown?.[at]);
    } catch (error) {
      if (!hasCode(error, 'invalid_argument')) throw error;
      throw invalidArgument(
        `Row ${line.number} of ${this.table.name}, column ${quote(column.name)}: ${error.message}`,
        `${error.next.replace('; null clears a field', '')} Options go with the file, in files_json, where text_columns keeps a column as text.`,
      );
    }
  }
}
