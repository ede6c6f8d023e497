import { hasCode, SuppaError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { where } from '../../platform/filters.js';
import type { RecordWriter } from '../../ports/records-api.js';
import type { CallContext } from '../operation/call-context.js';
import { findRow } from '../read/read-rows.js';
import { isSameValue } from './same-value.js';
import { slotProjection, slotsOf, valueIn } from './slots.js';

/** Fails unless the record is there and has these values. */
async function assertHolds(
  context: CallContext,
  { entity, id, values }: { entity: string; id: number; values: JsonObject },
  missing: SuppaError,
): Promise<void> {
  const slots = await slotsOf(context, entity, values);
  const row = await findRow(context, entity, {
    filters: [where('id', '=', id)],
    defaults: await slotProjection(context, slots),
    includeDeletedRelations: true,
  });
  if (
    !row ||
    !slots.every((slot) => isSameValue(slot.field, valueIn(row, slot), valueIn(values, slot)))
  )
    throw missing;
}

/** A tenant may answer an update that changes nothing as it answers one of a missing id. */
export function acceptingUnchanged(writer: RecordWriter, context: CallContext): RecordWriter {
  return {
    ...writer,
    update: (entity, id, values) =>
      writer.update(entity, id, values).catch((error: unknown) => {
        if (!hasCode(error, 'not_found')) throw error;
        return assertHolds(context, { entity, id, values }, error);
      }),
  };
}
