import { unlessRefused } from '../../base/errors.js';
import { entriesOf, objectOr, valueAt, type Json, type JsonObject } from '../../base/json.js';
import { ENVELOPE, valuesTableOf } from '../../platform/field-kinds.js';
import type { Projection } from '../../platform/projection.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import type { Schemas } from '../schemas/schemas.js';
import { requirePath } from './field-path.js';
import { customFieldsNamed } from './field-sets.js';
import { readableProjection } from './titles.js';

/** One value of a record: a field of its own, or a custom one inside the envelope. */
export interface Slot {
  /** `title`, or `customFields.budget`. */
  name: string;
  path: string[];
  field: FieldSchema;
}

export const ownSlot = (field: FieldSchema): Slot => ({
  name: field.name,
  path: [field.name],
  field,
});

export const customSlot = (field: FieldSchema): Slot => ({
  name: `${ENVELOPE}.${field.name}`,
  path: [ENVELOPE, field.name],
  field,
});

/** The slots that these values fill. Fails with `unknown_field`. */
export async function slotsOf(
  context: ReadContext,
  entity: string,
  values: JsonObject,
): Promise<Slot[]> {
  const slots = entriesOf(values).map(async ([name, value]): Promise<Slot[]> => {
    if (name === ENVELOPE)
      return (await customFieldsNamed(context, entity, Object.keys(objectOr(value)))).map(
        customSlot,
      );
    return (await requirePath(context.schemas, entity, name)).trail.slice(0, 1).map(ownSlot);
  });
  return (await Promise.all(slots)).flat();
}

export const valueIn = (row: JsonObject, { path }: Slot): Json => valueAt(row, ...path) ?? null;

export function rowOf(slots: Slot[], valueOf: (slot: Slot) => Json): JsonObject {
  const [own, custom]: [JsonObject, JsonObject] = [{}, {}];
  for (const slot of slots)
    (slot.path.length === 1 ? own : custom)[slot.field.name] = valueOf(slot);
  if (slots.some(({ path }) => path.length > 1)) own[ENVELOPE] = custom;
  return own;
}

/** Asks for the slots, with each relation's title. */
export async function slotProjection({ schemas }: ReadContext, slots: Slot[]): Promise<Projection> {
  const fieldsAt = (depth: number): Promise<Projection> =>
    readableProjection(
      slots.filter(({ path }) => path.length === depth).map(({ field }) => field),
      schemas,
    );
  const [own, custom] = await Promise.all([fieldsAt(1), fieldsAt(2)]);
  return { ...own, ...(Object.keys(custom).length > 0 && { [ENVELOPE]: custom }) };
}

/** The custom fields that the values table shows, with no request for each set. */
export async function describedCustomSlots(schemas: Schemas, entity: string): Promise<Slot[]> {
  const { options } = await schemas.of(entity);
  const table = options.customFields
    ? await unlessRefused(schemas.of(valuesTableOf(entity)))
    : undefined;
  return (table?.fields ?? []).filter(({ isClientField }) => isClientField).map(customSlot);
}
