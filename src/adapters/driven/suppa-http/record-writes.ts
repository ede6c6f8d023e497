import { SuppaError } from '../../../domain/errors.js';
import { isJsonObject, type Json } from '../../../domain/json.js';
import { onlyRow } from '../../../domain/operation/plan.js';
import type { RecordReader, RecordWriter } from '../../../domain/ports/records-api.js';
import { where } from '../../../domain/query/filters.js';
import { withTieBreak } from '../../../domain/query/order.js';
import { fillWindow } from '../../../domain/query/paging.js';
import { listSome } from '../../../domain/text/quote.js';
import type { Channel } from './door.js';
import { outcomeUnknown } from './failures.js';
import { withIds } from './query-body.js';
import { anyJson, wireRows } from './replies.js';
import { howToOverride } from './routes.js';

/** A write that matched no row still answers 200. */
function touchedNothing(reply: Json): boolean {
  return Array.isArray(reply) ? reply.length === 0 : isJsonObject(reply) && reply.affected === 0;
}

const oneRow = wireRows.refine((rows) => rows.length === 1, 'not one row').transform(onlyRow);

export function recordWrites({ send, note, wire }: Channel, reader: RecordReader): RecordWriter {
  /** A request that is partly a guess is done only when its effect has been seen. */
  async function readBack(what: 'restore' | 'copy', entity: string, ids: number[]): Promise<void> {
    const query = { filters: [where('id', 'in', ids)], fields: {}, order: withTieBreak() };
    const live = await fillWindow((window) => reader.search(entity, query, window), {
      limit: ids.length,
      offset: 0,
    }).catch((error: unknown) => {
      throw error instanceof SuppaError ? outcomeUnknown(error, entity) : error;
    });
    const absent = ids.filter((id) => !live.some((row) => row.id === id));
    if (absent.length > 0) {
      throw new SuppaError(
        'unconfirmed',
        `The tenant accepted the ${what}, but ${entity} ${listSome(absent.map(String))} cannot be read. The request's body is assumed, and may not suit this tenant.`,
        howToOverride(wire, `routes.${what} or its keys`),
      );
    }
    note(`The ${what} request is assumed, so the record was read back to confirm it.`);
  }

  return {
    insert: (entity, rows, returning) =>
      send({
        route: 'insert',
        params: { entity },
        body: { fields: rows, returning: { id: true, ...returning } },
        reply: wireRows.refine((made) => made.length === rows.length, 'not one row for each sent'),
      }),

    async update(entity, id, values) {
      const body = { fields: values };
      if (
        touchedNothing(
          await send({ route: 'update', params: { entity, id }, body, reply: anyJson }),
        )
      ) {
        throw new SuppaError(
          'not_found',
          `${entity} has no live record ${id} that you may change. Nothing was written.`,
          'Read it again with get_record.',
        );
      }
    },

    async remove(entity, ids) {
      // The route deletes every match, so it never gets a condition that could match more.
      if (ids.length === 0) return;
      const body = { conditions: withIds(ids) };
      await send({ route: 'remove', params: { entity }, body, reply: anyJson });
    },

    async restore(entity, ids) {
      if (ids.length === 0) return;
      const body = { [wire.keys.restoreConditions]: withIds(ids) };
      await send({ route: 'restore', params: { entity }, body, reply: anyJson });
      await readBack('restore', entity, ids);
    },

    async move(entity, ids, place, { field, id }) {
      // The platform places the rows in reverse, and names the anchor from the anchor's own side.
      const body = {
        instanceIds: ids.toReversed(),
        ...('after' in place
          ? { beforeInstanceId: place.after }
          : { afterInstanceId: place.before }),
        contextFieldName: field,
        contextValue: id,
        updates: {},
      };
      await send({ route: 'reorder', params: { entity }, body, reply: anyJson });
    },

    async copy(entity, id, { files, relations }) {
      const body = { [wire.keys.copyFiles]: files, [wire.keys.copyRelations]: relations };
      const reply = oneRow.refine((row) => row.id !== id, 'the original, not a copy');
      const copy = await send({ route: 'copy', params: { entity, id }, body, reply });
      await readBack('copy', entity, [copy.id]);
      return copy;
    },
  };
}
