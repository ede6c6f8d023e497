import { invalidArgument } from '../../base/errors.js';
import { mapValues } from '../../base/json.js';
import { entityName, jsonObject } from '../../core/operation/argument-types.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import type { Plan } from '../../core/operation/plan.js';
import { writtenProjection } from '../../core/read/titles.js';
import { describeChange } from '../../core/write/describe-change.js';
import { inChunks, writeRows } from '../../core/write/in-chunks.js';
import { customSlot, ownSlot, valueIn } from '../../core/write/slots.js';
import { assignmentsOf, storedValues, type Assignment } from '../../core/write/stored-values.js';
import { isAddRemove } from '../../core/write/to-many-change.js';
import { isToMany } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import { BatchRun } from './batch-run.js';
import { refusalOf, type Refusal } from './refusals.js';
import { changesIn, updateOf, type UpdateStep } from './row-changes.js';
import {
  accountFor,
  assertSelects,
  SAMPLE_SIZE,
  selectionArguments,
  selectRows,
  type Accounted,
} from './select-rows.js';

type Updated = Accounted & { updated: number; unchanged: number };

/** Each record gets its own write, since adding to a list depends on what the list holds. */
async function updatesOf(
  context: CallContext,
  entity: string,
  assignments: Assignment[],
  rows: Row[],
): Promise<{ steps: UpdateStep[]; refused: Refusal[] }> {
  const slots = assignments.flatMap(({ field, inner }) => inner?.map(customSlot) ?? ownSlot(field));
  const [steps, refused]: [UpdateStep[], Refusal[]] = [[], []];
  for (const row of rows) {
    const values = await storedValues(context, assignments, { current: row });
    try {
      const wanted = new Map(slots.map((slot) => [slot, valueIn(values, slot)]));
      const step = await updateOf(context, entity, row, changesIn(row, wanted));
      if (step) steps.push(step);
    } catch (error) {
      refused.push(refusalOf(row.id, error));
    }
  }
  return { steps, refused };
}

export const updateRecords = defineOperation({
  name: 'update_records',
  summary:
    'Give the same values to many records, chosen by ids or by a filter. The preview has their count and a sample.',
  toolset: 'bulk',
  effect: 'change',
  gate: 'confirm',
  keywords: 'bulk mass many batch масово багато кілька',
  example: { entity_name: 'Deals', record_ids: '1,2', fields_json: '{"title":"Sample"}' },
  input: {
    entity_name: entityName,
    fields_json: jsonObject.describe('New values, as in update_record'),
    ...selectionArguments,
  },
  async plan(
    { entity_name: entity, fields_json: given, ...selection },
    context,
  ): Promise<Plan<Updated>> {
    assertSelects(selection);
    const assignments = await assignmentsOf(context, entity, given);
    if (assignments.length === 0)
      throw invalidArgument('The call changes no field.', 'Give at least one value to change.');
    const { proposed } = await describeChange(
      context,
      assignments,
      await storedValues(context, assignments),
      {},
    );
    const selected = await selectRows(
      context,
      entity,
      selection,
      await writtenProjection(assignments, context.schemas),
    );
    const { steps, refused } = await updatesOf(context, entity, assignments, selected.rows);
    const unchanged = selected.rows.length - steps.length - refused.length;
    const replaced = assignments.filter(
      ({ field, given: value }) => isToMany(field) && !isAddRemove(value),
    );
    return {
      target: { entity, id: null, title: `${selected.rows.length} records` },
      proposed: {
        set: mapValues(proposed, (shown, name) =>
          assignments.some(({ field }) => field.name === name && isToMany(field)) &&
          isAddRemove(given[name])
            ? (given[name] ?? null)
            : shown,
        ),
        update: steps.length,
        unchanged,
        ...accountFor(selected, refused),
      },
      current: { sample: selected.rows.slice(0, SAMPLE_SIZE) },
      basis: selected.rows,
      warnings: replaced.map(
        ({ field }) =>
          `The list in ${field.name} is replaced on every record. To keep what it holds, give {"add": […]}.`,
      ),
      batch: steps.length,
      overwrites: steps,
      resumable: true,
      async *steps() {
        const run = new BatchRun(context, steps.length);
        try {
          yield* inChunks(context, entity, steps, async function* (chunk) {
            const now = await selected.reread(chunk.map(({ id }) => id));
            const updates = await updatesOf(context, entity, assignments, now.rows);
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
  },
});
