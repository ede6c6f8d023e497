import { hasCode } from '../../base/errors.js';
import { objectOr, omitKeys, valueAt, type Json, type JsonObject } from '../../base/json.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { ENVELOPE, OWNER, targetOf } from '../../platform/field-kinds.js';
import { projectionOfPath } from '../../platform/projection.js';
import type { BeforeImage } from '../../ports/journal.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { rowsById } from '../read/read-rows.js';
import { rowOf, slotProjection, slotsOf, valueIn, type Slot } from '../read/slots.js';
import { isSameValue, writableValue } from '../write/same-value.js';
import { loopingIds } from './hierarchy.js';

type Update = Extract<BeforeImage, { kind: 'update' }>;

export type Conflict = { entity: string; id: number; field?: string; reason: string; now?: Json };

/** What one record gets back. */
export type Reversion = { entity: string; id: number; values: JsonObject; before: JsonObject };

/** One image for each record: its earliest old values, and its latest new ones. */
function merged(updates: Update[]): Update[] {
  const join = (under: JsonObject, over: JsonObject): JsonObject => ({
    ...under,
    ...over,
    ...(ENVELOPE in under && {
      [ENVELOPE]: { ...objectOr(under[ENVELOPE]), ...objectOr(over[ENVELOPE]) },
    }),
  });
  const byId = new Map<number, Update>();
  for (const update of updates) {
    const { before, after } = byId.get(update.id) ?? update;
    byId.set(update.id, {
      ...update,
      before: join(update.before, before),
      after: join(after, update.after),
    });
  }
  // A later write may rest on an earlier one, as a block's new parent does.
  return [...byId.values()].reverse();
}

const PAIRS = new Map([
  ['Tasks', ['stage', 'workflow']],
  [BLOCKS, ['type', 'properties']],
]);

/** Whether one is wrong without the other. A moved file that went halfway back would be lost. */
function goTogether(entity: string, ...slots: Slot[]): boolean {
  return (
    slots.every(({ name }) => PAIRS.get(entity)?.includes(name)) ||
    slots.every(({ field }) => targetOf(field) === 'Files')
  );
}

/** A row whose record was erased has no owner, but no write can take its owner away. */
const canGoBack = ({ name, field }: Slot, old: Json): boolean =>
  old !== null || name !== OWNER || field.definition.required !== true;

function compare(
  { entity, id, before, after }: Update,
  slots: Slot[],
  row: Row,
): { reversion: Reversion; conflicts: Conflict[] } {
  const isAs = (image: JsonObject, slot: Slot): boolean =>
    isSameValue(slot.field, valueIn(row, slot), valueIn(image, slot));
  const changed = slots.filter(
    (slot) => valueAt(before, ...slot.path) !== undefined && !isAs(before, slot),
  );
  const theirs = changed.filter((slot) => !isAs(after, slot));
  const whyLeft = (slot: Slot): string | undefined => {
    if (theirs.includes(slot)) return 'changed since';
    const partner = theirs.find((other) => goTogether(entity, slot, other));
    return partner && `goes with ${partner.name}, which changed since`;
  };
  const ours = changed.filter((slot) => whyLeft(slot) === undefined);
  return {
    reversion: {
      entity,
      id,
      // An older journal may hold a decimal as the text that the tenant sent.
      values: rowOf(
        ours.filter((slot) => canGoBack(slot, valueIn(before, slot))),
        (slot) => writableValue(slot.field, valueIn(before, slot)),
      ),
      before: rowOf(ours, (slot) => valueIn(row, slot)),
    },
    conflicts: changed.flatMap((slot) => {
      const reason = whyLeft(slot);
      return reason === undefined
        ? []
        : { entity, id, field: slot.name, reason, now: valueIn(row, slot) };
    }),
  };
}

/** The slots of these images that the schema still has, and a conflict for each of the others. */
async function survivingSlots(
  context: ReadContext,
  entity: string,
  images: Update[],
): Promise<{ slots: Slot[]; gone: Conflict[] }> {
  const holders = new Map<string, number>();
  for (const {
    id,
    before: { [ENVELOPE]: custom, ...own },
  } of images) {
    for (const name of [
      ...Object.keys(own),
      ...Object.keys(objectOr(custom)).map((key) => `${ENVELOPE}.${key}`),
    ])
      holders.set(name, id);
  }
  const [slots, gone]: [Slot[], Conflict[]] = [[], []];
  for (const [field, id] of holders) {
    try {
      slots.push(...(await slotsOf(context, entity, projectionOfPath(field))));
    } catch (error) {
      if (!hasCode(error, 'unknown_field')) throw error;
      gone.push({ entity, id, field, reason: 'the field is gone' });
    }
  }
  return { slots, gone };
}

type Reversions = { reversions: Reversion[]; conflicts: Conflict[] };

async function withoutLoops(
  context: ReadContext,
  entity: string,
  { reversions, conflicts }: Reversions,
): Promise<Reversions> {
  const looping = await loopingIds(context, entity, reversions);
  const reason = 'its old parent is now inside it';
  return {
    reversions: reversions
      .map((one) =>
        looping.includes(one.id)
          ? {
              ...one,
              values: omitKeys(one.values, ['parent']),
              before: omitKeys(one.before, ['parent']),
            }
          : one,
      )
      .filter(({ before }) => Object.keys(before).length > 0),
    conflicts: [...conflicts, ...looping.map((id) => ({ entity, id, field: 'parent', reason }))],
  };
}

/** Old values for the fields that still hold what the change wrote. `restored` are about to be. */
export async function revertValues(
  context: ReadContext,
  entity: string,
  updates: Update[],
  restored: number[],
): Promise<Reversions> {
  const images = merged(updates);
  const { slots, gone } = await survivingSlots(context, entity, images);
  const query = { defaults: await slotProjection(context, slots), includeDeletedRelations: true };
  const ids = images.map(({ id }) => id);
  const live = await rowsById(context, entity, ids, query);
  const deleted = await rowsById(
    context,
    entity,
    ids.filter((id) => restored.includes(id)),
    { ...query, deletedScope: 'deleted' },
  );
  const compared = images.map((image) => {
    const row = live.get(image.id) ?? deleted.get(image.id);
    return row
      ? compare(image, slots, row)
      : { reversion: undefined, conflicts: [{ entity, id: image.id, reason: 'deleted since' }] };
  });
  return withoutLoops(context, entity, {
    reversions: compared.flatMap(({ reversion }) => reversion ?? []),
    conflicts: [...gone, ...compared.flatMap(({ conflicts }) => conflicts)],
  });
}
