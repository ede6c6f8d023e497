import type { JsonObject } from '../../base/json.js';
import type { CallContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import { slotsOf, valueIn } from '../../core/read/slots.js';
import { writtenProjection } from '../../core/read/titles.js';
import { describeChange } from '../../core/write/describe-change.js';
import { inChunks, writeRows } from '../../core/write/in-chunks.js';
import { assignmentsOf, storedValues } from '../../core/write/stored-values.js';
import { isAddRemove } from '../../core/write/to-many-change.js';
import { isToMany } from '../../platform/field-kinds.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { BatchRun } from './batch-run.js';
import { refusalOf, type Refusal } from './refusals.js';
import { changesIn, updateOf, type UpdateStep } from './row-changes.js';
import {
  accountFor,
  batchOutline,
  SAMPLE_SIZE,
  type Accounted,
  type Selected,
} from './select-rows.js';

export type Updated = Accounted & { updated: number; unchanged: number };

export interface BatchUpdate {
  entity: string;
  selected: Selected;
  /** What one record is to hold, in stored form. It may refuse that record. */
  valuesFor: (row: Row) => Promise<JsonObject>;
  /** The change as the preview shows it. */
  set: JsonObject;
  warnings: string[];
}

/** Each record gets its own write, since a new value may depend on the old one. */
async function updatesOf(
  context: CallContext,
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
  context: CallContext,
  batch: BatchUpdate,
): Promise<Plan<Updated>> {
  const { entity, selected, set, warnings } = batch;
  const { steps, refused } = await updatesOf(context, batch, selected.rows);
  const unchanged = selected.rows.length - steps.length - refused.length;
  return {
    target: { entity, id: null, title: `${selected.rows.length} records` },
    proposed: { set, update: steps.length, unchanged, ...accountFor(selected, refused) },
    current: { sample: selected.rows.slice(0, SAMPLE_SIZE) },
    outline: () =>
      batchOutline(
        selected,
        refused,
        steps.map(({ id, before, values }) => ({ entity, id, before, after: values })),
        { update: steps.length, unchanged },
      ),
    basis: selected.rows,
    warnings,
    batch: steps.length,
    overwrites: steps,
    resumable: true,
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
  context: CallContext,
  entity: string,
  given: JsonObject,
): Promise<Omit<BatchUpdate, 'selected'> & { fields: Projection }> {
  const assignments = await assignmentsOf(context, entity, given);
  const { proposed } = await describeChange(
    context,
    assignments,
    await storedValues(context, assignments),
    {},
  );
  const lists = assignments.filter(({ field }) => isToMany(field));
  const edited = lists.filter((one) => isAddRemove(one.given));
  return {
    entity,
    fields: await writtenProjection(assignments, context.schemas),
    valuesFor: (row) => storedValues(context, assignments, { current: row }),
    set: { ...proposed, ...Object.fromEntries(edited.map((one) => [one.field.name, one.given])) },
    warnings: lists
      .filter((one) => !edited.includes(one))
      .map(
        ({ field }) =>
          `The list in ${field.name} is replaced on every record. To keep what it holds, give {"add": […]}.`,
      ),
  };
}
