import type { ReadContext } from '../../core/call/call-context.js';
import { everyCustomField } from '../../core/read/field-sets.js';
import { customSlot, ownSlot, type Slot } from '../../core/read/slots.js';
import { ENVELOPE, isFarSide, targetOf, valuesTableOf } from '../../platform/field-kinds.js';

const GENERATED = ['id', 'createdAt', 'updatedAt', 'deletedAt', 'createdBy', 'updatedBy'];

/** Every value that a record of this entity can hold, custom ones included. */
export async function entitySlots(context: ReadContext, entity: string): Promise<Slot[]> {
  const { fields } = await context.schemas.of(entity, { fresh: true });
  const own = fields.filter((field) => field.name !== ENVELOPE && !isFarSide(field));
  const hasCustom =
    fields.some(({ name }) => name === ENVELOPE) &&
    (await context.isVisible(valuesTableOf(entity)));
  const custom = hasCustom ? await everyCustomField(context, entity) : [];
  return [...own.map(ownSlot), ...custom.map(({ field }) => customSlot(field))];
}

export const isSetByTenant = ({ name, field }: Slot): boolean =>
  GENERATED.includes(name) ||
  field.type === 'serial' ||
  field.definition.options?.readOnly === true;

export function whyNotImported(slot: Slot): string | undefined {
  if (isSetByTenant(slot)) return 'the tenant sets it';
  return targetOf(slot.field) === 'Files' ? 'files are attached, not imported' : undefined;
}
