import { bytesIn } from '../../base/batches.js';
import { invalidArgument, SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { hiddenFromKey } from '../../core/read/explain-empty.js';
import { PAGE_SIZE } from '../../core/read/paging.js';
import { scanRows } from '../../core/read/scan.js';
import { where, type Filter } from '../../platform/filters.js';
import { withTieBreak } from '../../platform/order.js';
import { mergeProjections } from '../../platform/projection.js';
import type { Query, Row } from '../../ports/records-api.js';
import type { SqlDatabase, SqlValue } from '../../ports/sql.js';
import type { EntityColumn, EntityTable } from './entity-tables.js';

/** Of all the entities of one call. The rest of the engine's memory is for indexes and sorting. */
const [MOST_ROWS, MOST_BYTES] = [500_000, 120_000_000];
const BYTES_BESIDE_A_ROW = 16;

/** A table, with those of its columns that are read. */
export type TableRead = { table: EntityTable; columns: EntityColumn[] };

export type EntityRead = { entity: string; filters: Filter[]; tables: TableRead[] };

type Opened = EntityRead & { query: Query; count: number; first: Row[] };

const rowsOf = ({ table: { links }, columns }: TableRead, records: Row[]): SqlValue[][] =>
  records.flatMap((record) =>
    (links?.itemsOf(record) ?? [null]).map((item) =>
      columns.map(({ valueOf }) => valueOf(record, item)),
    ),
  );

/** The count comes with the first page, so a small table takes one round of requests. */
async function open(context: ReadContext, read: EntityRead): Promise<Opened> {
  const { entity, filters, tables } = read;
  const fields = tables
    .flatMap(({ table, columns }) => [
      table.links?.projection ?? {},
      ...columns.map((one) => one.projection),
    ])
    .reduce(mergeProjections, {});
  const query = { filters, fields, verbatim: true };
  const [count, first] = await Promise.all([
    context.records.count(entity, { filters }),
    context.records.search(
      entity,
      { ...query, order: withTieBreak() },
      { limit: PAGE_SIZE, offset: 0 },
    ),
  ]);
  const hidden = first.length === 0 ? await hiddenFromKey(context, entity) : undefined;
  if (hidden !== undefined)
    throw new SuppaError('forbidden', `The token cannot see ${entity}.`, hidden);
  if (first.length === 0)
    context.note(
      forAgent(
        'empty',
        `${entity} has no rows that you can see${filters.length > 0 ? ' within scope_json' : ''}.`,
      ),
    );
  return { ...read, query, count, first };
}

/** Judged by the first page. */
function bytesOf({ tables, first, count }: Opened): number {
  const rows = tables.flatMap((table) => rowsOf(table, first));
  const bytes = bytesIn(JSON.stringify(rows)) + rows.length * BYTES_BESIDE_A_ROW;
  return (bytes / Math.max(first.length, 1)) * count;
}

function assertFits(all: Opened[]): void {
  const sizes = all.map((one) => ({ entity: one.entity, count: one.count, bytes: bytesOf(one) }));
  const sumOf = (key: 'count' | 'bytes'): number => sizes.reduce((sum, one) => sum + one[key], 0);
  const [rows, bytes] = [sumOf('count'), sumOf('bytes')];
  const [largest] = sizes.sort((a, b) => b.bytes - a.bytes);
  if (!largest || (rows <= MOST_ROWS && bytes <= MOST_BYTES)) return;
  throw invalidArgument(
    `The query reads ${rows} rows, about ${Math.ceil(bytes / 1e6)} MB, and may hold ${MOST_ROWS} rows or ${MOST_BYTES / 1e6} MB. ${largest.entity} has ${largest.count} of them.`,
    `Select fewer columns, or narrow it with scope_json, as in {"${largest.entity}":[{"field":"createdAt","comparator":">","value":"-90d"}]}.`,
  );
}

async function* pagesOf(
  context: ReadContext,
  { entity, query, count, first }: Opened,
): AsyncGenerator<Row[]> {
  const last = first.at(-1);
  if (!last) return;
  yield first;
  if (first.length === count) return;
  const filters = [...(query.filters ?? []), where('id', '>', last.id)];
  yield* scanRows(context, entity, { ...query, filters }, { sideBySide: true });
}

/** Fills the tables with every row, or fails. The entities are read side by side. */
export async function loadEntities(
  context: ReadContext,
  database: SqlDatabase,
  reads: EntityRead[],
): Promise<void> {
  const all = await Promise.all(reads.map((read) => open(context, read)));
  assertFits(all);
  const total = all.reduce((sum, { count }) => sum + count, 0);
  let done = 0;
  async function load(opened: Opened): Promise<void> {
    for await (const records of pagesOf(context, opened)) {
      for (const read of opened.tables) {
        const names = read.columns.map(({ name }) => name);
        await database.insert(read.table.name, names, rowsOf(read, records));
      }
      context.progress({
        done: (done += records.length),
        total,
        message: `Reading ${opened.entity}`,
      });
    }
  }
  await Promise.all(all.map(load));
}
