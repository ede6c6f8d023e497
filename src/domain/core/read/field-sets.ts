import { hasCode, SuppaError, unlessRefused } from '../../base/errors.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { ENVELOPE, valuesTableOf } from '../../platform/field-kinds.js';
import type { FieldSet } from '../../ports/codecs.js';
import type { Listing } from '../../ports/listing.js';
import type { FieldContext, FieldSchema, LiveCustomField } from '../../ports/schema-api.js';
import { oncePerCall, type ReadContext } from '../call/call-context.js';
import { readListing } from './read-listing.js';

export async function assertCustomFieldsOn(
  { schemas }: ReadContext,
  entity: string,
): Promise<void> {
  if ((await schemas.field(entity, ENVELOPE)) !== undefined) return;
  throw new SuppaError(
    'conflict',
    `Custom fields are off on ${entity}.`,
    'Turn them on: update_entity_options with {"customFields": true}.',
  );
}

export async function readSetRows<Item>(
  context: ReadContext,
  listing: Listing<Item>,
): Promise<Item[]> {
  try {
    return await readListing(context, listing, { supporting: true });
  } catch (error) {
    if (!hasCode(error, 'unknown_field')) throw error;
    const message = `${error.message} The columns of ${listing.entity} are assumed.`;
    throw new SuppaError('unconfirmed', message, context.codecs.fieldSets.howToCorrect);
  }
}

export async function setsOf(context: ReadContext, entity: string): Promise<FieldSet[]> {
  return readSetRows(context, context.codecs.fieldSets.sets((await context.schemas.of(entity)).id));
}

export const isSameContext = (a: FieldContext, b: FieldContext): boolean =>
  a.field === b.field && a.value === b.value;

export interface PlacedField extends Omit<LiveCustomField, 'required'> {
  sets: (FieldSet & { required: boolean })[];
}

/** Each custom field that is in some set, as it is right now. */
export async function placedFields(context: ReadContext, entity: string): Promise<PlacedField[]> {
  const sets = await setsOf(context, entity);
  const members = await Promise.all(sets.map((set) => context.schemas.customFields(entity, set)));
  const placed = new Map<number, PlacedField>();
  sets.forEach((set, at) => {
    for (const { id, field, required } of members[at] ?? []) {
      placed.set(id, { id, field, sets: [...(placed.get(id)?.sets ?? []), { ...set, required }] });
    }
  });
  return [...placed.values()];
}

/** Those that only the values table shows are in no set, or were removed within the last minute. */
export const everyCustomField = oncePerCall(
  async (context, entity: string): Promise<PlacedField[]> => {
    const [placed, table] = await Promise.all([
      placedFields(context, entity),
      unlessRefused(context.schemas.of(valuesTableOf(entity), { fresh: true })),
    ]);
    const loose = (table?.fields ?? []).filter(
      (field) => field.isClientField && !placed.some((one) => one.field.name === field.name),
    );
    return [...placed, ...loose.map((field) => ({ id: field.id ?? 0, field, sets: [] }))];
  },
);

export async function customFieldNamed(
  context: ReadContext,
  entity: string,
  name: string,
): Promise<PlacedField> {
  const all = await everyCustomField(context, entity);
  const found = all.find(({ field }) => field.name === name);
  if (found) return found;
  const hint = nearestHint(
    name,
    all.map(({ field }) => field.name),
  );
  throw new SuppaError(
    'unknown_field',
    `${entity} has no custom field ${quote(name)}.${hint}`,
    'resolve_custom_fields lists them.',
  );
}

/** From the cached schema where it has them, which spares a request for each set. */
export async function customFieldsNamed(
  context: ReadContext,
  entity: string,
  names: string[],
): Promise<FieldSchema[]> {
  const table = await unlessRefused(context.schemas.of(valuesTableOf(entity)));
  const cached = (name: string): FieldSchema | undefined =>
    table?.fields.find((field) => field.name === name && field.isClientField);
  return Promise.all(
    names.map(
      async (name) => cached(name) ?? (await customFieldNamed(context, entity, name)).field,
    ),
  );
}
