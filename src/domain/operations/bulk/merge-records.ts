import { invalidArgument, SuppaError } from '../../base/errors.js';
import type { Json, JsonObject } from '../../base/json.js';
import { listSome } from '../../base/text/quote.js';
import { entityName, recordId, recordIds } from '../../core/call/argument-types.js';
import type { CallContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Item } from '../../core/call/outline.js';
import type { Plan, Steps, Touch } from '../../core/call/plan.js';
import { getRow } from '../../core/read/read-rows.js';
import { findReferences, referenceRows } from '../../core/read/references.js';
import { rowOf, slotProjection, valueIn, type Slot } from '../../core/read/slots.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { undeletable } from '../../core/write/rules/entity-rules.js';
import { isSameValue, writableValue } from '../../core/write/same-value.js';
import { idsIn } from '../../core/write/to-many-change.js';
import { targetOf } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import { entitySlots, isSetByTenant } from './entity-slots.js';
import { repoint, type Merge } from './repoint.js';
import { updateOf } from './row-changes.js';

type Merged = { id: number; merged: number[]; repointed: number; filled: string[] };

/** A value of a merged record that the kept one takes. */
type Filling = { slot: Slot; from: Row };

const isEmpty = (value: Json): boolean =>
  [null, '""', '[]', '{}'].includes(value === null ? null : JSON.stringify(value));

function fillings(
  slots: Slot[],
  kept: Row,
  others: Row[],
  { entity, keep, merged }: Merge,
): Filling[] {
  const pointsInside = (slot: Slot, row: Row): boolean =>
    targetOf(slot.field) === entity &&
    idsIn([valueIn(row, slot)].flat()).some((id) => id === keep || merged.includes(id));
  return slots.flatMap((slot) => {
    const from = others.find((row) => !isEmpty(valueIn(row, slot)) && !pointsInside(slot, row));
    return from && isEmpty(valueIn(kept, slot)) ? { slot, from } : [];
  });
}

function lostValues(slots: Slot[], kept: Row, others: Row[], filled: Filling[]): string[] {
  const lost = slots.filter((slot) => {
    const final = valueIn(filled.find((one) => one.slot === slot)?.from ?? kept, slot);
    return others.some(
      (row) => !isEmpty(valueIn(row, slot)) && !isSameValue(slot.field, valueIn(row, slot), final),
    );
  });
  return lost.length > 0
    ? [
        `Other values of ${listSome(
          lost.map(({ name }) => name),
          30,
        )} stay on the deleted records only.`,
      ]
    : [];
}

/** The kept record with what it takes, and then those that go. */
function outlineItems({ entity, keep, merged }: Merge, kept: Row, filled: Filling[]): Item[] {
  const taken = new Map(filled.map(({ slot, from }) => [slot, valueIn(from, slot)]));
  const slots = [...taken.keys()];
  const before = rowOf(slots, (slot) => valueIn(kept, slot));
  const after = rowOf(slots, (slot) => taken.get(slot) ?? null);
  const filling: Item[] =
    slots.length > 0 ? [{ entity, id: keep, fate: 'update', before, after }] : [];
  return [...filling, ...merged.map((id): Item => ({ entity, id, fate: 'delete' }))];
}

async function* fill(
  context: CallContext,
  entity: string,
  kept: Row,
  filled: Filling[],
): Steps<void> {
  // A deleted record keeps its unique values taken.
  const freed = filled.filter(({ slot }) => slot.field.definition.unique);
  const writes = [
    ...freed.map(({ slot, from }) => ({ row: from, values: new Map<Slot, Json>([[slot, null]]) })),
    {
      row: kept,
      values: new Map(
        filled.map(({ slot, from }) => [slot, writableValue(slot.field, valueIn(from, slot))]),
      ),
    },
  ];
  for (const { row, values } of writes) {
    const step = await updateOf(context, entity, row, values);
    if (step) yield step;
  }
}

async function readRecords(
  context: CallContext,
  { entity, keep, merged }: Merge,
  slots: Slot[],
): Promise<[Row, Row[]]> {
  if (merged.includes(keep))
    throw invalidArgument(`${keep} is both kept and merged.`, 'Take it out of merge_ids.');
  await context.claim(entity, [keep, ...merged]);
  const defaults = {
    ...titleProjection(await context.schemas.of(entity)),
    ...(await slotProjection(context, slots)),
  };
  const read = (id: number): Promise<Row> => getRow(context, entity, id, { defaults });
  return Promise.all([read(keep), Promise.all(merged.map(read))]);
}

export const mergeRecords = defineOperation({
  name: 'merge_records',
  summary:
    'Merge duplicates: point every reference at the kept record, fill its empty fields, and soft-delete the others.',
  toolset: 'bulk',
  effect: 'delete',
  gate: 'confirm',
  keywords: 'combine duplicates обєднати злити дублікати',
  example: { entity_name: 'Companies', keep_id: 1, merge_ids: '2' },
  input: { entity_name: entityName, keep_id: recordId, merge_ids: recordIds.max(50) },
  async plan({ entity_name: entity, keep_id: keep, merge_ids }, context): Promise<Plan<Merged>> {
    const merge = { entity, keep, merged: [...new Set(merge_ids)] };
    const slots = (await entitySlots(context, entity)).filter(
      (slot) => !isSetByTenant(slot) && !slot.field.isEncrypted,
    );
    const [kept, others] = await readRecords(context, merge, slots);
    const [obstacle] = await undeletable(context, entity, merge.merged);
    if (obstacle)
      throw new SuppaError(
        'conflict',
        `${entity} ${obstacle.id} cannot be deleted: ${obstacle.reason}.`,
        'Leave it out.',
      );
    const references = await findReferences(context, entity, merge.merged);
    const movable = references.found.filter(({ slot }) => !isSetByTenant(slot));
    const fixed = references.found
      .filter((one) => !movable.includes(one))
      .map((one) => `${one.entity}.${one.slot.name}`);
    const filled = fillings(slots, kept, others, merge);
    const schema = await context.schemas.of(entity);
    const named = (row: Row): JsonObject => ({
      id: row.id,
      title: titleOf(row, schema, context.language),
    });
    return {
      target: { entity, id: keep, title: titleOf(kept, schema, context.language) },
      proposed: {
        delete: others.map(named),
        fill: Object.fromEntries(filled.map(({ slot, from }) => [slot.name, valueIn(from, slot)])),
        repoint: referenceRows({ ...references, found: movable }),
      },
      current: { keep: named(kept) },
      outline: () => ({
        counts: { update: Math.min(filled.length, 1), delete: others.length },
        items: outlineItems(merge, kept, filled),
        details: {
          keep: named(kept),
          repoint: movable.map((one) => `${one.entity}.${one.slot.name}: ${one.count}`),
        },
      }),
      basis: [kept, others],
      warnings: [
        ...lostValues(slots, kept, others, filled),
        ...(fixed.length > 0
          ? [`The tenant sets ${listSome(fixed)}, which stay as they are.`]
          : []),
        ...references.gaps,
      ],
      touches: [
        { entity, verb: 'delete' },
        ...[entity, ...movable.map((one) => one.entity)].map((name): Touch => ({
          entity: name,
          verb: 'update',
        })),
      ],
      batch: movable.reduce((sum, { count }) => sum + count, others.length + 1),
      resumable: true,
      async *steps() {
        yield* fill(context, entity, kept, filled);
        let repointed = 0;
        for (const referrer of movable) repointed += yield* repoint(context, referrer, merge);
        yield { kind: 'remove', entity, ids: merge.merged };
        return {
          id: keep,
          merged: merge.merged,
          repointed,
          filled: filled.map(({ slot }) => slot.name),
        };
      },
    };
  },
});
