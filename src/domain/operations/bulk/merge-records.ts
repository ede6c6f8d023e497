import { invalidArgument, SuppaError } from '../../base/errors.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { listSome, quote } from '../../base/text/quote.js';
import { entityName, recordId, recordIds } from '../../core/call/argument-types.js';
import type { PlanContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { entitySlots, isSetByTenant } from '../../core/read/entity-slots.js';
import { getRow } from '../../core/read/read-rows.js';
import { findReferences, referenceRows } from '../../core/read/references.js';
import { rowOf, slotProjection, valueIn, type Slot } from '../../core/read/slots.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { assertBatchFits } from '../../core/settings/policy.js';
import { undeletable } from '../../core/write/rules/entity-rules.js';
import type { AutomationSummary } from '../../ports/automations.js';
import type { Row } from '../../ports/records-api.js';
import { fill, fillings, lostSlots, warningsOf } from './merge-values.js';
import { offerCustomFields, repoint, type Merge } from './repoint.js';

type Merged = { id: number; merged: number[]; repointed: number; filled: string[] };

async function readRecords(
  context: PlanContext,
  { entity, keep, merged }: Merge,
  slots: Slot[],
): Promise<[kept: Row, others: Row[], withDeletedLinks: Row]> {
  if (merged.includes(keep))
    throw invalidArgument(`${keep} is both kept and merged.`, 'Take it out of merge_ids.');
  await context.claim(entity, [keep, ...merged]);
  const defaults = {
    ...titleProjection(await context.schemas.of(entity)),
    ...(await slotProjection(context, slots)),
  };
  const read = (id: number): Promise<Row> => getRow(context, entity, id, { defaults });
  return Promise.all([
    read(keep),
    Promise.all(merged.map(read)),
    getRow(context, entity, keep, { defaults, includeDeletedRelations: true }),
  ]);
}

function automationWarnings(automations: AutomationSummary[]): Remark[] {
  if (automations.length === 0) return [];
  const names = listSome(automations.map(({ name }) => quote(name)));
  return [
    forPerson(
      'left_out',
      `The automations ${names} will still name a deleted record.`,
      `Автоматизації ${names} і далі посилатимуться на видалений запис.`,
    ),
  ];
}

export const mergeRecords = defineOperation({
  name: 'merge_records',
  summary:
    'Merge duplicates: point every reference at the kept record, fill its empty fields, join the lists, and soft-delete the others.',
  toolset: 'bulk',
  effect: 'delete',
  gate: 'confirm',
  keywords: 'combine duplicates обєднати злити дублікати',
  example: { entity_name: 'Companies', keep_id: 1, merge_ids: '2' },
  input: { entity_name: entityName, keep_id: recordId, merge_ids: recordIds.max(50) },
  async plan({ entity_name: entity, keep_id: keep, merge_ids }, context): Promise<Plan<Merged>> {
    const merge = { entity, keep, merged: [...new Set(merge_ids)] };
    const slots = (await entitySlots(context, entity)).filter((slot) => !isSetByTenant(slot));
    const [kept, others, stored] = await readRecords(context, merge, slots);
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
    const filled = fillings(slots, { kept, stored, others }, merge);
    const schema = await context.schemas.of(entity);
    const lost = others.map((other) => lostSlots(slots, kept, other, filled));
    const before = others.map((other, at) =>
      rowOf(
        (lost[at] ?? []).filter(({ field }) => !field.isEncrypted),
        (slot) => valueIn(other, slot),
      ),
    );
    return {
      target: { entity, id: keep, title: titleOf(kept, schema, context.language) },
      warnings: [
        ...warningsOf(lost.flat(), fixed),
        ...automationWarnings(references.automations),
        ...references.gaps,
      ],
      explain: () => ({
        summary: { repoint: referenceRows({ ...references, found: movable, automations: [] }) },
      }),
      resumable: true,
      async *steps() {
        yield* fill(context, entity, stored, filled);
        for (const referrer of movable) yield* offerCustomFields(context, referrer, merge);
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
