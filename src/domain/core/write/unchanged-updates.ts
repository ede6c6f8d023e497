import { hasCode, unlessRefused } from '../../base/errors.js';
import { valueAt, type JsonObject } from '../../base/json.js';
import { where } from '../../platform/filters.js';
import type { RecordWriter } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import type { Write } from '../call/plan.js';
import { findRow } from '../read/read-rows.js';
import { slotProjection, slotsOf, valueIn, type Slot } from '../read/slots.js';
import { asStored, isSameValue } from './same-value.js';

/** Whether the record is there and has these values. */
export async function holdsValues(
  context: ReadContext,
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
export function acceptingUnchanged(writer: RecordWriter, context: ReadContext): RecordWriter {
  return {
    ...writer,
    update: (entity, id, values) =>
      writer.update(entity, id, values).catch(async (error: unknown) => {
        if (!hasCode(error, 'not_found') || !(await holdsValues(context, { entity, id, values })))
          throw error;
      }),
  };
}

async function repeatsValues(
  context: ReadContext,
  { entity, values, before }: Extract<Write, { kind: 'update' }>,
): Promise<boolean> {
  const slots = await unlessRefused(slotsOf(context, entity, values));
  // What is read of an encrypted value may not be what it holds.
  const isSame = ({ field, path }: Slot): boolean => {
    const [old, next] = [valueAt(before, ...path), valueAt(values, ...path)];
    const stored = typeof next === 'number' ? asStored(field, next) : next;
    return !field.isEncrypted && old !== undefined && isSameValue(field, old, stored);
  };
  return slots?.every(isSame) ?? false;
}

/** Tells, over one run of a plan, the updates that would only mark a record as edited. */
export function unchangedUpdates(context: ReadContext): (write: Write) => Promise<boolean> {
  // The `before` of a later update may be from before the run's own earlier one.
  const updated = new Set<string>();
  return async (write) => {
    if (write.kind !== 'update') return false;
    const record = `${write.entity} ${write.id}`;
    if (!updated.has(record) && (await repeatsValues(context, write))) return true;
    updated.add(record);
    return false;
  };
}
