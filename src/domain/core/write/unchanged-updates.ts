import { hasCode } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { where } from '../../platform/filters.js';
import type { RecordWriter } from '../../ports/records-api.js';
import type { CallContext } from '../call/call-context.js';
import { findRow } from '../read/read-rows.js';
import { slotProjection, slotsOf, valueIn } from '../read/slots.js';
import { isSameValue } from './same-value.js';

/** Whether the record is there and has these values. */
export async function holdsValues(
  context: CallContext,
  { entity, id, values }: { entity: string; id: number; values: JsonObject },
): Promise<boolean> {
  const slots = await slotsOf(context, entity, values);
  const row = await findRow(context, entity, {
    filters: [where('id', '=', id)],
    defaults: await slotProjection(context, slots),
    includeDeletedRelations: true,
  });
  return (
    row !== undefined &&
    slots.every((slot) => isSameValue(slot.field, valueIn(row, slot), valueIn(values, slot)))
  );
}

/** A tenant may answer an update that changes nothing as it answers one of a missing id. */
export function acceptingUnchanged(writer: RecordWriter, context: CallContext): RecordWriter {
  return {
    ...writer,
    update: (entity, id, values) =>
      writer.update(entity, id, values).catch(async (error: unknown) => {
        if (!hasCode(error, 'not_found') || !(await holdsValues(context, { entity, id, values })))
          throw error;
      }),
  };
}
