import { valueAt } from '../../base/json.js';
import type { Row } from '../../ports/records-api.js';
import type { Steps } from '../call/plan.js';
import { valueIn, type Slot } from '../read/slots.js';
import { inChunks, writeRows } from '../write/in-chunks.js';
import { updateOf, type UpdateStep } from '../write/row-changes.js';
import { isSameValue } from '../write/same-value.js';
import { holdsValues } from '../write/unchanged-updates.js';
import { changesFor, draftOf, lostEssential, problemOf, relink } from './drafts.js';
import { nameOf } from './left-behind.js';
import type { LoadRun } from './load-run.js';
import type { Problem, RowState, SourceTable } from './source.js';
import type { TableSurvey, Update } from './table-survey.js';
import { isDeleted } from './target-records.js';

/** Whether somebody has changed the record's key since the survey, or a value that the row replaces. */
function wasEdited({ keys }: SourceTable, { record: seen, values }: Update, now: Row): boolean {
  const isEdited = (slot: Slot): boolean =>
    !slot.field.isEncrypted &&
    valueAt(seen, ...slot.path) !== undefined &&
    [valueIn(seen, slot), values.get(slot) ?? valueIn(seen, slot)].every(
      (value) => !isSameValue(slot.field, value, valueIn(now, slot)),
    );
  return !isDeleted(seen) && [...keys.flat(), ...values.keys()].some(isEdited);
}

const editedMeanwhile = ({ id }: Row): Problem => ({
  reason: 'Its record was changed or deleted while the rows were being written, and is left alone',
  detail: `record ${id}`,
  isConflict: true,
});

/** Reads the records again now that they are claimed, so that undo has what was really replaced. */
async function* updateChunk(
  run: LoadRun,
  { table, target }: TableSurvey,
  chunk: Update[],
): Steps<void> {
  const { context, batch } = run;
  const ids = chunk.map(({ record }) => record.id);
  const current = context.isRehearsal ? undefined : await target.byIds(table.slots, ids);
  // A new record that misses its second write is there all the same.
  const fail = (state: RowState, problem: Problem): void =>
    state.action === 'create'
      ? run.left.add(
          table.entity,
          undefined,
          `It was made without some links: ${problem.reason}`,
          nameOf(state),
        )
      : run.fail(state, problem);
  const steps: (UpdateStep & { number: number })[] = [];
  for (const update of chunk) {
    const { state, record: seen } = update;
    const record = current ? current.get(seen.id) : seen;
    const draft = relink(draftOf(state, new Map(update.values)), run.resolve);
    const broken = run.load.source.holdsRecords ? undefined : lostEssential(draft, () => true);
    try {
      if (!record || wasEdited(table, update, record)) fail(state, editedMeanwhile(seen));
      else if (broken) fail(state, broken);
      else {
        const changes = changesFor(draft, record, run.load.source);
        const step = await updateOf(context, table.entity, record, changes, table);
        if (step) steps.push({ ...step, number: state.number });
        else run.markUnchanged(state);
        run.left.addLosses(draft, () => state.title ?? '');
      }
    } catch (error) {
      fail(state, problemOf(error));
    }
  }
  const from = batch.refused.length;
  yield* writeRows(context, table.entity, steps, ({ number, ...step }) =>
    batch.update(number, {
      ...step,
      values: run.shown(table, step.values),
      ...run.linesOf([number]),
      findOut: async () => ((await holdsValues(context, step)) ? [] : undefined),
    }),
  );
  for (const { row, reason } of batch.refused.slice(from))
    fail(run.load.links.numbered(row), { reason });
}

export function updateRows(run: LoadRun, survey: TableSurvey, updates: Update[]): Steps<void> {
  const items = updates.flatMap((one) => (one.state.problem ? [] : { ...one, id: one.record.id }));
  return inChunks(run.context, survey.table.entity, items, (chunk) =>
    updateChunk(run, survey, chunk),
  );
}
