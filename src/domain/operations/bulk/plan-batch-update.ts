import { objectOr, type JsonObject } from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import { slotsOf, valueIn } from '../../core/read/slots.js';
import { writtenProjection } from '../../core/read/titles.js';
import { BatchRun } from '../../core/write/batch-run.js';
import { inChunks, writeRows } from '../../core/write/in-chunks.js';
import { isAppend } from '../../core/write/plain-values.js';
import { refusalOf, type Refusal } from '../../core/write/refusals.js';
import { changesIn, updateOf, type UpdateStep } from '../../core/write/row-changes.js';
import { assertLinksExist } from '../../core/write/row-checks.js';
import { assignmentsOf, storedValues } from '../../core/write/stored-values.js';
import { isAddRemove } from '../../core/write/to-many-change.js';
import { isToMany } from '../../platform/field-kinds.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { accountFor, explainBatch, type Accounted, type Selected } from './select-rows.js';

export type Updated = Accounted & { updated: number; unchanged: number };

export interface BatchUpdate {
  entity: string;
  selected: Selected;
  /** What one record is to hold, in stored form. It may refuse that record. */
  valuesFor: (row: Row) => Promise<JsonObject>;
  warnings: Remark[];
  /** The same call again would add its text a second time. */
  appends?: boolean;
}

/** Each record gets its own write, since a new value may depend on the old one. */
async function updatesOf(
  context: ReadContext,
  { entity, valuesFor }: BatchUpdate,
  rows: Row[],
): Promise<{ steps: UpdateStep[]; refused: Refusal[] }> {
  const [steps, refused]: [UpdateStep[], Refusal[]] = [[], []];
  for (const row of rows) {
    try {
      const values = await valuesFor(row);
      const wanted = new Map(
        (await slotsOf(context, entity, values)).map((slot) => [slot, valueIn(values, slot)]),
      );
      const step = await updateOf(context, entity, row, changesIn(row, wanted));
      if (step) steps.push(step);
    } catch (error) {
      refused.push(refusalOf(row.id, error));
    }
  }
  return { steps, refused };
}

export async function planBatchUpdate(
  context: PlanContext,
  batch: BatchUpdate,
): Promise<Plan<Updated>> {
  const { entity, selected, warnings } = batch;
  const { steps, refused } = await updatesOf(context, batch, selected.rows);
  const unchanged = selected.rows.length - steps.length - refused.length;
  return {
    target: { entity, id: null, title: `${selected.rows.length} records` },
    warnings,
    explain: () => explainBatch(selected, refused, unchanged),
    resumable: !batch.appends,
    async *steps() {
      const run = new BatchRun(context, steps.length);
      try {
        yield* inChunks(context, entity, steps, async function* (chunk) {
          const now = await selected.reread(chunk.map(({ id }) => id));
          const updates = await updatesOf(context, batch, now.rows);
          run.refused.push(...now.refused, ...updates.refused);
          yield* writeRows(context, entity, updates.steps, (step) => run.update(step.id, step));
        });
      } catch (error) {
        throw run.stoppedBy(error);
      }
      const account = accountFor(selected, [...refused, ...run.refused]);
      if (account.failed > 0) context.markIncomplete();
      const alreadySo = steps.length - run.written - run.refused.length;
      return { updated: run.written, unchanged: unchanged + alreadySo, ...account };
    },
  };
}

/** The same values for every record, as the caller gave them. */
export async function sameValues(
  context: ReadContext,
  entity: string,
  given: JsonObject,
): Promise<Omit<BatchUpdate, 'selected'> & { fields: Projection }> {
  const assignments = await assignmentsOf(context, entity, given);
  await assertLinksExist(context, entity, [await storedValues(context, assignments)]);
  const replaced = assignments.filter((one) => isToMany(one.field) && !isAddRemove(one.given));
  return {
    entity,
    fields: await writtenProjection(assignments, context.schemas),
    appends: assignments.some(({ given: value, inner }) =>
      (inner ? Object.values(objectOr(value)) : [value]).some(isAppend),
    ),
    valuesFor: (row) => storedValues(context, assignments, { current: row }),
    warnings: replaced.map(({ field }) =>
      forPerson(
        'loss',
        `The list in ${field.name} is replaced on every record. To keep what it holds, give {"add": […]}.`,
        `Список у ${field.name} буде замінено в кожному записі. Щоб зберегти його вміст, передайте {"add": […]}.`,
      ),
    ),
  };
}
