import { inBatches } from '../../base/batches.js';
import { SuppaError, unlessRefused } from '../../base/errors.js';
import { idOf, valueAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { where } from '../../platform/filters.js';
import { withTieBreak, type Order } from '../../platform/order.js';
import type { Projection } from '../../platform/projection.js';
import type { Query, Row, Window } from '../../ports/records-api.js';
import type { Page } from '../call/answer.js';
import type { ReadContext } from '../call/call-context.js';
import { withoutLiveMarks } from '../trimming/live-relations.js';
import { explainEmpty, hiddenFromKey } from './explain-empty.js';
import { PAGE_SIZE, readPage, searchWindow, SURELY_UNCAPPED } from './paging.js';
import { readWholeList } from './whole-list.js';

export { scanRows } from './scan.js';

export interface RowQuery extends Omit<Query, 'fields'> {
  /** Our own projection. */
  defaults: Projection;
  /** The caller's, which replaces it. */
  fields?: Projection | undefined;
}

export async function readRows(
  context: ReadContext,
  entity: string,
  { defaults, fields, ...rest }: RowQuery,
  window: Window = { limit: PAGE_SIZE - 1, offset: 0 },
): Promise<Row[]> {
  const query = {
    verbatim: fields !== undefined,
    ...rest,
    fields: fields ?? defaults,
    order: withTieBreak(rest.order),
  };
  const isWhole =
    window.limit === Infinity || (context.limits.all && window.limit > SURELY_UNCAPPED);
  const rows = await (isWhole && !query.arranged
    ? readWholeList(context, entity, query, window)
    : searchWindow(context.records, entity, query, window));
  return rows.map((row) => withoutLiveMarks(row, query.fields));
}

/** A database sorts empty values as the largest, so "the five biggest" may be five with none. */
function noteEmptyFirst(context: ReadContext, [by]: Order[], [first]: Row[]): void {
  if (by?.order === 'desc' && first && valueAt(first, ...by.field.split('.')) === null)
    context.note(
      forAgent(
        'hint',
        `Rows with no ${by.field} come first in this order. For the highest values, add the filter {"field":"${by.field}","comparator":"is not null"}.`,
      ),
    );
}

/** A page for an answer, with a note on why it is empty if it is. */
export async function listRows(
  context: ReadContext,
  entity: string,
  query: RowQuery,
  window: Window,
): Promise<Page<Row>> {
  const page = await readPage(context, window, (part) => readRows(context, entity, query, part));
  if (page.rows.length === 0) await explainEmpty(context, entity, query, window.offset);
  noteEmptyFirst(context, query.order ?? [], page.rows);
  if (query.deletedScope === 'all' && !page.rows.some((row) => row.deletedAt != null))
    context.note(
      forAgent(
        'assumed',
        'No deleted row came back. The way to ask for them is assumed, so some may still exist.',
      ),
    );
  return page;
}

export async function findRow(
  context: ReadContext,
  entity: string,
  query: RowQuery,
): Promise<Row | undefined> {
  return (await readRows(context, entity, query, { limit: 1, offset: 0 }))[0];
}

async function missingRow(context: ReadContext, entity: string, id: number): Promise<SuppaError> {
  const filters = [where('id', '=', id)];
  const quiet = { filters, defaults: {}, deletedScope: 'deleted' } as const;
  if (await unlessRefused(findRow(context, entity, quiet))) {
    return new SuppaError(
      'not_found',
      `${entity} ${id} is soft-deleted.`,
      'restore_record brings it back; get_record with deleted_scope=deleted reads it.',
    );
  }
  const orphan = {
    filters,
    defaults: { owner: { id: true } },
    includeDeletedRelations: true,
  } as const;
  const isPart = await context.schemas.isTabularPart(entity);
  const owner = isPart
    ? idOf((await unlessRefused(findRow(context, entity, orphan)))?.owner)
    : undefined;
  if (owner !== undefined)
    return new SuppaError(
      'not_found',
      `${entity} ${id} belongs to the deleted record ${owner}.`,
      'restore_record of that record brings it back.',
    );
  return new SuppaError(
    'not_found',
    `${entity} has no record ${id} that you can see.`,
    (await hiddenFromKey(context, entity)) ?? 'Find the right id with a search.',
  );
}

/** The platform answers a missing id with 200 and no rows. Here that is a failure. */
export async function getRow(
  context: ReadContext,
  entity: string,
  id: number,
  query: Omit<RowQuery, 'filters'>,
): Promise<Row> {
  const row = await findRow(context, entity, { ...query, filters: [where('id', '=', id)] });
  if (row) return row;
  throw await missingRow(context, entity, id);
}

/** The rows with these ids, however many. An id that brings no row is left out. */
export async function rowsById(
  context: ReadContext,
  entity: string,
  ids: number[],
  query: RowQuery,
): Promise<Map<number, Row>> {
  const batches = inBatches([...new Set(ids)], PAGE_SIZE).map((some) =>
    readRows(
      context,
      entity,
      { ...query, filters: [where('id', 'in', some), ...(query.filters ?? [])] },
      { limit: some.length, offset: 0 },
    ),
  );
  return new Map((await Promise.all(batches)).flat().map((row) => [row.id, row]));
}
