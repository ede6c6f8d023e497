import { inBatches, ROWS_AT_ONCE } from '../../base/batches.js';
import type { Steps } from '../call/plan.js';
import { Inserter } from './insert-rows.js';
import type { LoadRun } from './load-run.js';
import { updateRows } from './update-rows.js';

/** Records come back first and are made next, so that every link has something to point at. */
export async function* loadSteps(run: LoadRun): Steps<void> {
  const { surveys, restores } = run.load;
  for (const { entity, ids } of restores)
    for (const some of inBatches(ids, ROWS_AT_ONCE)) yield { kind: 'restore', entity, ids: some };
  const inserters = surveys.map((survey) => new Inserter(run, survey));
  for (const inserter of inserters) yield* inserter.insertAll();
  // A required link in a cycle waits for a record that a later table makes.
  const waiting = (): number => inserters.reduce((sum, one) => sum + one.waiting.length, 0);
  for (let before = Infinity; waiting() > 0 && waiting() < before;) {
    before = waiting();
    for (const inserter of inserters) yield* inserter.insertWaiting();
  }
  for (const inserter of inserters) inserter.giveUp();
  for (const { survey, secondWrites } of inserters)
    yield* updateRows(run, survey, [...secondWrites, ...survey.updates]);
  for (const survey of surveys) yield* run.removeSurplus(survey);
}
