import { unlessRefused } from '../../base/errors.js';
import { isJsonObject, textAt, type Json } from '../../base/json.js';
import type { CallContext } from '../../core/call/call-context.js';
import { EntityLists, isShared } from '../../core/policy/entity-lists.js';
import { hasOwnedRows } from '../../core/policy/owned-rows.js';
import { describedCustomSlots, rowOf, type Slot } from '../../core/read/slots.js';
import type { Schemas } from '../../core/schemas/schemas.js';
import type { FieldName, Policy } from '../../core/settings/policy.js';
import { targetOf, valuesTableOf } from '../../platform/field-kinds.js';
import type { RecordReader, Row } from '../../ports/records-api.js';
import type { SavedFields } from './backup-format.js';
import { savedSchemas, shapesOf } from './saved-fields.js';
import { savedValue } from './saved-rows.js';
import type { EntityShape } from './snapshot.js';

/** An entity of a backup as the entity lists leave it today. */
export interface VisibleShape extends EntityShape {
  /** The row without what is hidden, or nothing if all of it is. */
  screen: (row: Row) => Row | undefined;
}

export interface VisibleBackup {
  shapes: VisibleShape[];
  lists: EntityLists;
}

const NO_RECORDS: RecordReader = {
  search: async () => [],
  count: async () => 0,
  countGroups: async () => [],
};

function withoutLabels(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutLabels);
  return isJsonObject(value) ? { id: value.id, deletedAt: value.deletedAt } : value;
}

/** The slot itself, one without the titles of its records, or nothing. */
async function visibleSlot(lists: EntityLists, entity: string, slot: Slot): Promise<Slot[]> {
  const target = targetOf(slot.field);
  if (slot.path.length > 1 && (await lists.whyHidden(valuesTableOf(entity)))) return [];
  if (await lists.whyWithheld(entity, slot.name)) return [];
  if (target === undefined) return [slot];
  const hidesTitle = await lists.fields.hides(target, slot.field.targetTitleField ?? '');
  if (!hidesTitle && !(await lists.whyHidden(target, isShared(target)))) return [slot];
  return [{ ...slot, field: { ...slot.field, targetTitleField: undefined } }];
}

async function visibleShape(
  lists: EntityLists,
  shape: EntityShape,
  visibleNames: Set<string>,
): Promise<VisibleShape> {
  const { entity } = shape;
  const each = await Promise.all(shape.slots.map((slot) => visibleSlot(lists, entity, slot)));
  const slots = each.flat();
  const valueOf = (row: Row, slot: Slot): Json | undefined => {
    const value = savedValue(row, slot);
    return value === undefined || shape.slots.includes(slot) ? value : withoutLabels(value);
  };
  function screen(row: Row): Row | undefined {
    // A form belongs to the entity that it is for.
    const isOwned = hasOwnedRows(entity) && row.entity != null;
    if (isOwned && !visibleNames.has(textAt(row, 'entity', 'name') ?? '')) return undefined;
    const shown = slots.filter((slot) => valueOf(row, slot) !== undefined);
    const { id, deletedAt } = row;
    return { ...rowOf(shown, (slot) => valueOf(row, slot) ?? null), id, deletedAt };
  }
  return { ...shape, slots, screen: lists.hidesAny ? screen : (row) => row };
}

/** A hidden field may have had another name, so in its entity whatever the tenant does not show today is hidden too. */
async function deniedThen(
  { deniedFields }: Policy,
  shapes: EntityShape[],
  live: Schemas,
): Promise<FieldName[]> {
  // That fails for a misspelt name, which would hide nothing in a backup either.
  if (deniedFields.length > 0) await live.of('Enums');
  const denied = [...deniedFields];
  for (const { entity, slots } of shapes) {
    if (!(await live.hides(entity))) continue;
    const shown = [
      ...((await unlessRefused(live.of(entity)))?.fields ?? []),
      ...((await unlessRefused(describedCustomSlots(live, entity))) ?? []).map(
        ({ field }) => field,
      ),
    ];
    for (const { field } of slots)
      if (
        !shown.some(({ id, name }) =>
          field.id === undefined ? name === field.name : id === field.id,
        )
      )
        denied.push({ entity, field: field.name });
  }
  return denied;
}

/** Asks the tenant only about hidden fields, so that otherwise a backup can be read while its tenant cannot. */
export async function visibleBackup(
  context: CallContext,
  fields: SavedFields,
  live: Schemas,
): Promise<VisibleBackup> {
  const all = shapesOf(fields);
  const lists = new EntityLists(
    { ...context.policy, deniedFields: await deniedThen(context.policy, all, live) },
    savedSchemas(context, all, fields.owners),
    NO_RECORDS,
  );
  const reasons = await Promise.all(all.map(({ entity }) => lists.whyHidden(entity)));
  const visible = all.filter((_shape, at) => reasons[at] === undefined);
  const names = new Set(visible.map(({ entity }) => entity));
  const shapes = await Promise.all(visible.map((shape) => visibleShape(lists, shape, names)));
  return { shapes, lists };
}
