import { hasCode, messageOf, SuppaError } from '../../base/errors.js';
import type { Json, JsonObject } from '../../base/json.js';
import { ENVELOPE } from '../../platform/field-kinds.js';
import type { RecordWriter } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { getRow } from '../read/read-rows.js';
import { rowOf, slotProjection, slotsOf, valueIn, type Slot } from '../read/slots.js';
import { writableValue } from './same-value.js';

type Update = { entity: string; id: number; values: JsonObject };

/** One update as two writes, and what reverses the first. */
type Split = { clear: JsonObject; rest: JsonObject; putBack: JsonObject };

const isCustom = ({ path }: Slot): boolean => path.length > 1;
const isEmpty = (value: Json): boolean =>
  value === null || (Array.isArray(value) && value.length === 0);

/** Nothing, unless the refusal may be about custom values that the update clears. */
async function splitAfter(
  context: ReadContext,
  { entity, id, values }: Update,
  refusal: unknown,
): Promise<Split | undefined> {
  if (!hasCode(refusal, 'tenant_refused') || !(ENVELOPE in values)) return undefined;
  const slots = await slotsOf(context, entity, values);
  const cleared = slots.filter((slot) => isCustom(slot) && isEmpty(valueIn(values, slot)));
  const reason = messageOf(refusal);
  const isBlamed = cleared.some(({ field }) => reason.includes(field.name));
  if (!isBlamed || slots.every(isCustom)) return undefined;

  const defaults = await slotProjection(context, cleared);
  const row = await getRow(context, entity, id, { defaults, includeDeletedRelations: true });
  const held = cleared.filter((slot) => !isEmpty(valueIn(row, slot)));
  // What is read of an encrypted value may not be what would put it back.
  if (held.some(({ field }) => field.isEncrypted)) return undefined;
  const others = slots.filter((slot) => !cleared.includes(slot));
  return {
    clear: rowOf(held, (slot) => valueIn(values, slot)),
    rest: rowOf(others, (slot) => valueIn(values, slot)),
    putBack: rowOf(held, (slot) => writableValue(slot.field, valueIn(row, slot))),
  };
}

async function writeSplit(
  writer: RecordWriter,
  { entity, id }: Update,
  { clear, rest, putBack }: Split,
): Promise<void> {
  if (!(ENVELOPE in clear)) return writer.update(entity, id, rest);
  await writer.update(entity, id, clear);
  try {
    await writer.update(entity, id, rest);
  } catch (error) {
    if (hasCode(error, 'outcome_unknown')) throw error;
    await writer.update(entity, id, putBack).catch(() => {
      // This code keeps the old values in the journal.
      throw new SuppaError(
        'unconfirmed',
        `Custom values of ${entity} ${id} were cleared, and then its other fields failed: ${messageOf(error)}`,
        'Read the record, and put the values back with undo.',
        { cause: error },
      );
    });
    throw error;
  }
}

/**
 * A tenant judges custom values by the context that a write leaves the record in, so it refuses to
 * clear one on the way out. They are then cleared first. The whole update is tried before that,
 * since one write cannot stop halfway.
 */
export function leavingContexts(writer: RecordWriter, context: ReadContext): RecordWriter {
  return {
    ...writer,
    update: (entity, id, values) =>
      writer.update(entity, id, values).catch(async (error: unknown) => {
        const update = { entity, id, values };
        const split = await splitAfter(context, update, error);
        if (!split) throw error;
        await writeSplit(writer, update, split);
      }),
  };
}
