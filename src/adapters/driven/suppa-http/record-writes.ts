import { SuppaError } from '../../../domain/base/errors.js';
import { isJsonObject, valueAt, type Json } from '../../../domain/base/json.js';
import { forAgent } from '../../../domain/base/notices.js';
import { listSome } from '../../../domain/base/text/quote.js';
import { onlyRow } from '../../../domain/core/call/plan.js';
import { searchWindow } from '../../../domain/core/read/paging.js';
import { where } from '../../../domain/platform/filters.js';
import { withTieBreak } from '../../../domain/platform/order.js';
import type { RecordReader, RecordWriter } from '../../../domain/ports/records-api.js';
import { outcomeUnknown } from './failures.js';
import { withIds } from './query-body.js';
import { anyJson, wireRows } from './replies.js';
import { howToOverride } from './routes.js';
import type { Channel } from './tenant-client.js';

/** A write that matched no row still answers 200. */
function touchedNothing(reply: Json): boolean {
  return Array.isArray(reply) ? reply.length === 0 : isJsonObject(reply) && reply.affected === 0;
}

const oneRow = wireRows.refine((rows) => rows.length === 1, 'not one row').transform(onlyRow);

export function recordWrites({ send, note, wire }: Channel, reader: RecordReader): RecordWriter {
  /** Which of the rows are live after a write. Without that answer, its outcome is unknown. */
  async function liveAmong(entity: string, ids: number[]): Promise<number[]> {
    const query = { filters: [where('id', 'in', ids)], fields: {}, order: withTieBreak() };
    try {
      const rows = await searchWindow(reader, entity, query, { limit: ids.length, offset: 0 });
      return rows.map(({ id }) => id);
    } catch (error) {
      throw error instanceof SuppaError ? outcomeUnknown(error, entity) : error;
    }
  }

  /** A request that is partly a guess is done only when its effect has been seen. */
  async function readBack(what: 'restore' | 'copy', entity: string, ids: number[]): Promise<void> {
    const live = await liveAmong(entity, ids);
    const absent = ids.filter((id) => !live.includes(id));
    if (absent.length > 0) {
      throw new SuppaError(
        'unconfirmed',
        `The tenant accepted the ${what}, but ${entity} ${listSome(absent.map(String))} cannot be read. The request's body is assumed, and may not suit this tenant.`,
        howToOverride(wire, `routes.${what} or its keys`),
      );
    }
    note(
      forAgent(
        'assumed',
        `The ${what} request is assumed, so the record was read back to confirm it.`,
      ),
    );
  }

  return {
    insert: (entity, rows, returning) =>
      send({
        route: 'insert',
        params: { entity },
        body: { fields: rows, returning: { id: true, ...returning } },
        reply: wireRows
          .refine((made) => made.length === rows.length, 'not one row for each sent')
          .transform((made) => made.sort((a, b) => a.id - b.id)),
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
      const reply = await send({ route: 'remove', params: { entity }, body, reply: anyJson });
      // No source shows this reply, and the status is 200 however many rows were deleted.
      if (valueAt(reply, 'affected') === ids.length) return;
      const left = await liveAmong(entity, ids);
      if (left.length === 0) return;
      throw new SuppaError(
        left.length === ids.length ? 'tenant_refused' : 'unconfirmed',
        `The tenant answered the delete with success, but left ${entity} ${listSome(left.map(String))} in place.`,
        'Ask an administrator whether you may delete these records.',
      );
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
