import * as z from 'zod';
import { SuppaError } from '../../../domain/errors.js';
import { omitKeys, type JsonObject } from '../../../domain/json.js';
import type { Group, Query, RecordReader, Row, Window } from '../../../domain/ports/records-api.js';
import { readDecimal } from '../../../domain/text/numbers.js';
import type { Channel } from './door.js';
import { arrangedOrder, selectionBody } from './query-body.js';
import { anyObject, listOf, wireRows } from './replies.js';
import { howToOverride, type Wire } from './routes.js';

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

export function recordReads({ send, note, wire }: Channel): RecordReader {
  async function search(entity: string, query: Query, window: Window): Promise<Row[]> {
    const scope = query.deletedScope ?? 'active';
    const body = {
      ...selectionBody(query, wire),
      fields: { id: true, ...query.fields, ...(scope !== 'active' && { deletedAt: true }) },
      orderBy: [...(query.arranged ? [arrangedOrder(query.arranged)] : []), ...(query.order ?? [])],
      includeDeletedRelations: query.includeDeletedRelations,
      ...window,
    };
    // Only `select` can keep a read out of the viewing history; `search` is for full text.
    const route = query.text ? 'search' : 'select';
    const rows = await send({ route, params: { entity }, body, reply: wireRows });
    assertScopeHeld(rows, query, wire);
    if (scope === 'all' && !rows.some((row) => row.deletedAt != null)) {
      note(
        'No deleted row came back. The way to ask for them is assumed, so some may still exist.',
      );
    }
    return rows;
  }

  function countBy(entity: string, body: JsonObject): Promise<Group[]> {
    return send({ route: 'search', params: { entity }, body, reply: groups });
  }

  return {
    search,
    async count(entity, selection) {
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
    },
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
