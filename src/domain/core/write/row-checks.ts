import { inBatches, ROWS_AT_ONCE } from '../../base/batches.js';
import { invalidArgument } from '../../base/errors.js';
import { idsIn, type JsonObject } from '../../base/json.js';
import { isEnum, targetOf } from '../../platform/field-kinds.js';
import type { EntitySchema, FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { labelRecords } from '../read/related-records.js';
import { slotsOf, valueIn } from '../read/slots.js';
import { breachOf } from './field-limits.js';

// What the tenant would refuse, for a write that comes after another and so must not fail.

/** The platform fills some required fields of its own by itself. */
export const mustBeGiven = (schema: EntitySchema, field: FieldSchema): boolean =>
  field.definition.required === true &&
  field.definition.default === undefined &&
  (field.isClientField || field.name === schema.titleField);

export function assertComplete(schema: EntitySchema, values: JsonObject): void {
  const missing = schema.fields.find(
    (field) => mustBeGiven(schema, field) && values[field.name] == null,
  );
  if (missing) throw invalidArgument(`${missing.name} is required.`, 'Give it a value.');
}

export async function assertWithinLimits(
  context: ReadContext,
  entity: string,
  values: JsonObject,
): Promise<void> {
  for (const slot of await slotsOf(context, entity, values)) {
    const reason = breachOf(slot.field, valueIn(values, slot));
    if (reason !== undefined)
      throw invalidArgument(`${slot.name}: ${reason}`, 'Correct the value.');
  }
}

/** The links in `known` are there already, and may point at deleted records. */
export async function assertLinksExist(
  context: ReadContext,
  entity: string,
  rows: JsonObject[],
  known: JsonObject = {},
): Promise<void> {
  const slots = await Promise.all(rows.map((row) => slotsOf(context, entity, row)));
  for (const slot of new Map(slots.flat().map((one) => [one.name, one])).values()) {
    const target = targetOf(slot.field);
    if (target === undefined || isEnum(slot.field)) continue;
    const ids = new Set(rows.flatMap((row) => idsIn([valueIn(row, slot)].flat())));
    for (const id of idsIn([valueIn(known, slot)].flat())) ids.delete(id);
    for (const some of inBatches([...ids], ROWS_AT_ONCE))
      await labelRecords(context, slot.field, target, some);
  }
}
