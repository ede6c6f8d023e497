import { forPerson } from '../../base/notices.js';
import { where } from '../../platform/filters.js';
import type { Query, Row, Window } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { readByKey } from './key-paging.js';
import { searchWindow } from './paging.js';
import { scanRows } from './scan.js';
import { sortKeys } from './sort-keys.js';

/** For an order that has no usable key: the rows are paged by id, and only their places by offset. */
async function readThenSort(context: ReadContext, entity: string, query: Query): Promise<Row[]> {
  const unplaced = new Map<number, Row>();
  for await (const rows of scanRows(context, entity, query, { sideBySide: true }))
    for (const row of rows) unplaced.set(row.id, row);
  const newest = [...unplaced.keys()].at(-1) ?? 0;
  const filters = [...(query.filters ?? []), where('id', '<', newest + 1)];
  const places = await searchWindow(
    context.records,
    entity,
    { ...query, filters, fields: {} },
    { limit: Infinity, offset: 0 },
  );
  const placed = places.flatMap(({ id }) => unplaced.get(id) ?? []);
  for (const { id } of placed) unplaced.delete(id);
  if (unplaced.size > 0)
    context.note(
      forPerson(
        'risk',
        `The list changed while it was read, so its last ${unplaced.size} rows are out of order.`,
        `Список змінився під час читання, тож останні рядки (${unplaced.size}) стоять не за порядком.`,
      ),
    );
  return [...placed, ...unplaced.values()];
}

/** A list of many pages. An offset would skip or repeat rows when others delete or add some meanwhile. */
export async function readWholeList(
  context: ReadContext,
  entity: string,
  query: Query,
  window: Window,
): Promise<Row[]> {
  const end = window.offset + window.limit;
  const keys = await sortKeys(context.schemas, entity, query.order ?? []);
  const rows = keys && (await readByKey(context.records, entity, query, keys, end));
  // A few rows are not worth reading the whole table.
  if (!rows && end < Infinity) return searchWindow(context.records, entity, query, window);
  return (rows ?? (await readThenSort(context, entity, query))).slice(window.offset, end);
}
