import * as z from 'zod';
import { SuppaError } from '../../../domain/base/errors.js';
import { omitKeys, type JsonObject } from '../../../domain/base/json.js';
import { forAgent } from '../../../domain/base/notices.js';
import { readDecimal } from '../../../domain/base/text/numbers.js';
import { searchWindow, SURELY_UNCAPPED } from '../../../domain/core/read/paging.js';
import { isAbstractEntity } from '../../../domain/platform/entity-names.js';
import { withTieBreak } from '../../../domain/platform/order.js';
import type {
  Arrangement,
  Group,
  Query,
  RecordReader,
  Row,
  Selection,
  Window,
} from '../../../domain/ports/records-api.js';
import { arrangedOrder, selectionBody } from './query-body.js';
import { anyObject, listOf, wireRows } from './replies.js';
import { howToOverride, type Wire } from './routes.js';
import type { Channel } from './tenant-client.js';

/** The number comes back under any of these, and perhaps as text. */
const COUNT_KEYS = ['count', 'id', 'value'];

function countIn(row: JsonObject): number | undefined {
  const found = COUNT_KEYS.map((key) => row[key]).find((value) => value != null);
  const count = typeof found === 'string' ? readDecimal(found) : found;
  return typeof count === 'number' ? count : undefined;
}

const groups = listOf(
  anyObject
    .transform((row) => ({ values: omitKeys(row, COUNT_KEYS), count: countIn(row) }))
    .pipe(z.object({ values: anyObject, count: z.int() })),
);

/** The key that asks for deleted rows is a guess, so its effect is checked. */
function assertScopeHeld(rows: Row[], { deletedScope }: Query, wire: Wire): void {
  if (deletedScope !== 'deleted' || rows.every((row) => row.deletedAt != null)) return;
  throw new SuppaError(
    'unconfirmed',
    `The tenant answered with live rows: it ignores "${wire.keys.deletedScope}", the assumed key for deleted ones.`,
    howToOverride(wire, 'keys.deletedScope'),
  );
}

/** The one read that the vendor's clients send to `select`, which keeps it out of the viewing history. */
function isOneById({ filters = [], text }: Query, { limit, offset }: Window): boolean {
  const namesId = filters.some(
    (one) => 'field' in one && one.field === 'id' && one.comparator === '=',
  );
  return namesId && !text && limit === 1 && offset === 0;
}

export function recordReads({ send, note, wire }: Channel): RecordReader {
  function hasNoRows(entity: string): boolean {
    if (isAbstractEntity(entity))
      note(forAgent('empty', `${entity} is abstract, and has no records of its own.`));
    return isAbstractEntity(entity);
  }

  async function read(
    route: 'search' | 'select',
    entity: string,
    query: Query,
    rest: JsonObject,
  ): Promise<Row[]> {
    if (hasNoRows(entity)) return [];
    const scope = query.deletedScope ?? 'active';
    const fields = { id: true, ...query.fields, ...(scope !== 'active' && { deletedAt: true }) };
    const body = { ...selectionBody(query, wire), fields, ...rest };
    const rows = await send({ route, params: { entity }, body, reply: wireRows });
    assertScopeHeld(rows, query, wire);
    return rows;
  }

  /**
   * The sources show this order only in one unpaged `select`. Where the count shows that a tenant
   * cut that short, the rows are paged through `search` in the same order, which is assumed.
   */
  async function readArranged(entity: string, query: Query, within: Arrangement): Promise<Row[]> {
    const { arranged, ...plain } = query;
    const orderBy = [arrangedOrder(within)];
    const rows = await read('select', entity, plain, { orderBy });
    if (rows.length < SURELY_UNCAPPED || rows.length >= (await count(entity, plain))) return rows;
    const page = (_entity: string, _query: Query, window: Window): Promise<Row[]> =>
      read('search', entity, plain, { orderBy: [...orderBy, ...withTieBreak()], ...window });
    return searchWindow({ search: page, count }, entity, plain, { limit: Infinity, offset: 0 });
  }

  async function search(entity: string, query: Query, window: Window): Promise<Row[]> {
    if (query.arranged)
      return (await readArranged(entity, query, query.arranged)).slice(
        window.offset,
        window.offset + window.limit,
      );
    const route = isOneById(query, window) ? 'select' : 'search';
    return read(route, entity, query, { orderBy: query.order ?? [], ...window });
  }

  async function countBy(entity: string, body: JsonObject): Promise<Group[]> {
    return hasNoRows(entity)
      ? []
      : send({ route: 'search', params: { entity }, body, reply: groups });
  }

  async function count(entity: string, selection: Selection): Promise<number> {
    const one = { limit: 1, offset: 0 };
    // A count alone would not show whether the assumed key was obeyed.
    if (selection.deletedScope === 'deleted') {
      if ((await search(entity, { ...selection, fields: {} }, one)).length === 0) return 0;
    }
    const body = {
      ...selectionBody(selection, wire),
      fields: { id: '#count' },
      orderBy: [],
      ...one,
    };
    return (await countBy(entity, body))[0]?.count ?? 0;
  }

  return {
    search,
    count,

    countGroups: (entity, query, window) =>
      countBy(entity, {
        ...selectionBody(query, wire),
        fields: { ...query.fields, id: '#count' },
        groupBy: query.groupBy.map((field) => ({ field })),
        orderBy: query.groupBy.map((field) => ({ field, order: 'asc' })),
        ...window,
      }),
  };
}
