import { invalidArgument, SuppaError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import { entityName, recordId, recordIds } from '../../core/call/argument-types.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan, Steps } from '../../core/call/plan.js';
import { getRow } from '../../core/read/read-rows.js';
import { findReferences, referenceRows } from '../../core/read/references.js';
import { rowOf, slotProjection, valueIn, type Slot } from '../../core/read/slots.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { assertBatchFits } from '../../core/settings/policy.js';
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

/** The slots in which a merged record has a value that the kept one will not have. */
function lostSlots(slots: Slot[], kept: Row, other: Row, filled: Filling[]): Slot[] {
  return slots.filter((slot) => {
    const final = valueIn(filled.find((one) => one.slot === slot)?.from ?? kept, slot);
    return !isEmpty(valueIn(other, slot)) && !isSameValue(slot.field, valueIn(other, slot), final);
  });
}

function warningsOf(lost: Slot[], fixed: string[]): Remark[] {
  const names = listSome(
    [...new Set(lost)].map(({ name }) => name),
    30,
  );
  return [
    ...(lost.length > 0
      ? [
          forPerson(
            'loss',
            `Other values of ${names} stay on the deleted records only.`,
            `Інші значення полів ${names} залишаться лише у видалених записах.`,
          ),
        ]
      : []),
    ...(fixed.length > 0
      ? [
          forPerson(
            'left_out',
            `The tenant sets ${listSome(fixed)}, which stay as they are.`,
            `Поля ${listSome(fixed)} заповнює сама Suppa, тож вони не зміняться.`,
          ),
        ]
      : []),
  ];
}

async function* fill(
  context: ReadContext,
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
  context: PlanContext,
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
    assertBatchFits(
      movable.reduce((sum, { count }) => sum + count, others.length),
      context,
    );
    const filled = fillings(slots, kept, others, merge);
    const schema = await context.schemas.of(entity);
    const lost = others.map((other) => lostSlots(slots, kept, other, filled));
    const before = others.map((other, at) => rowOf(lost[at] ?? [], (slot) => valueIn(other, slot)));
    return {
      target: { entity, id: keep, title: titleOf(kept, schema, context.language) },
      warnings: [...warningsOf(lost.flat(), fixed), ...references.gaps],
      explain: () => ({ summary: { repoint: referenceRows({ ...references, found: movable }) } }),
      resumable: true,
      async *steps() {
        yield* fill(context, entity, kept, filled);
        let repointed = 0;
        for (const referrer of movable) repointed += yield* repoint(context, referrer, merge);
        yield { kind: 'remove', entity, ids: merge.merged, before };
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
