import { inBatches, ROWS_AT_ONCE } from '../../../base/batches.js';
import { invalidArgument } from '../../../base/errors.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { canBeKey } from '../../../core/load/keys.js';
import type { Source, SourceRow, SourceTable } from '../../../core/load/source.js';
import type { Columns } from '../../tables/columns.js';
import type { Table } from '../../tables/open-table.js';
import type { TableRow } from '../../tables/table-body.js';
import { FileLinks, inLevels } from './file-links.js';
import { RowReader, type ReadOptions } from './row-reader.js';

/** The keys of a page are looked up side by side, in a few requests. */
const PAGE = 3 * ROWS_AT_ONCE;

/** The rows that point at no other. The rest are put into `waiting`, with the names that they hold. */
async function* unlinkedRows(
  table: Table,
  reader: RowReader,
  waiting: Map<TableRow, string[]>,
): AsyncGenerator<SourceRow[]> {
  const lines: TableRow[] = [];
  for await (const line of table.records()) {
    const names = await reader.linksIn(line);
    if (names.length > 0) waiting.set(line, names);
    else if (lines.push(line) === PAGE) yield reader.read(lines.splice(0));
  }
  yield reader.read(lines);
}

/** Rows that point into their own entity come after the rows that they name. */
async function* linkedLines(
  table: Table,
  reader: RowReader,
  waiting: Map<TableRow, string[]>,
): AsyncGenerator<TableRow[]> {
  const wanted = new Set([...waiting.values()].flat());
  for await (const line of table.records())
    for (const name of reader.namesOf(line))
      if (wanted.has(name)) reader.links.addName(name, line.number);
  const namedBy = (line: TableRow): number[] => reader.links.rowsNamed(waiting.get(line) ?? []);
  for (const level of inLevels([...waiting.keys()], namedBy)) yield* inBatches(level, PAGE);
}

/** The rows of a file, for one entity. */
export class FileSource implements Source {
  readonly holdsRecords = false;
  readonly keyArgument = 'key_fields';
  readonly name: string;
  readonly tables: SourceTable[];
  /** Whether its rows are written in the order that the file has them in. */
  isInOrder = true;
  /** By header, the cells whose link is not imported. */
  readonly droppedLinks = new Map<string, number>();

  constructor(
    private readonly context: ReadContext,
    private readonly table: Table,
    private readonly columns: Columns,
    private readonly options: ReadOptions,
  ) {
    const { keys } = options;
    const unfit = keys.find((slot) => !canBeKey(slot));
    if (unfit)
      throw invalidArgument(
        `key_fields: ${unfit.name} cannot be compared.`,
        'Choose fields with one plain value, such as a code.',
      );
    this.name = table.shown;
    this.tables = [
      {
        entity: columns.entity,
        keys: keys.length > 0 ? [keys] : [],
        get slots() {
          return [...new Set(columns.used.values())];
        },
        pages: (stateOf) => this.pages(new FileLinks(stateOf)),
      },
    ];
  }

  private async *pages(links: FileLinks): AsyncGenerator<SourceRow[]> {
    const { context, table, columns, options, droppedLinks } = this;
    const reader = new RowReader(context, columns, options, { table, links, droppedLinks });
    const waiting = new Map<TableRow, string[]>();
    yield* unlinkedRows(table, reader, waiting);
    this.isInOrder = waiting.size === 0;
    if (this.isInOrder) return;
    for await (const level of linkedLines(table, reader, waiting)) yield reader.read(level);
  }
}
