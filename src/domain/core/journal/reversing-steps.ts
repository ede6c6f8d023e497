import { inBatches, ROWS_AT_ONCE } from '../../base/batches.js';
import type { PlanContext, ReadContext } from '../call/call-context.js';
import type { Steps } from '../call/plan.js';
import { inChunks, writeRows } from '../write/in-chunks.js';
import { deletedAlong } from '../write/rules/entity-rules.js';
import type { Reversal } from './reversal.js';
import { moveBack } from './revert-order.js';
import { revertValues, type Conflict, type Reversion } from './revert-values.js';
import { putBackClosings } from './task-closings.js';

export type Reverted = { reverted: number; conflicts: Conflict[] };

/** Judges the reversions again by what their records hold now, since others may have written meanwhile. */
function judgedAgain(
  context: ReadContext,
  entity: string,
  chunk: Reversion[],
): ReturnType<typeof revertValues> {
  const images = chunk.map(({ id, values, before }) => ({
    kind: 'update' as const,
    entity,
    id,
    before: values,
    after: before,
  }));
  return revertValues(context, entity, images.reverse(), []);
}

async function* revertRows(context: PlanContext, all: Reversion[]): Steps<Reverted> {
  const result: Reverted = { reverted: 0, conflicts: [] };
  async function* revert(reversion: Reversion): Steps<void> {
    yield { kind: 'update', ...reversion };
    context.progress({
      done: (result.reverted += 1),
      total: all.length,
      message: 'Putting old values back',
    });
  }
  for (const entity of new Set(all.map((one) => one.entity))) {
    const own = all.filter((one) => one.entity === entity);
    yield* inChunks(context, entity, own, async function* (chunk) {
      const { reversions, conflicts } = context.isRehearsal
        ? { reversions: chunk, conflicts: [] }
        : await judgedAgain(context, entity, chunk);
      result.conflicts.push(...conflicts);
      yield* writeRows(context, entity, reversions, revert);
    });
  }
  return result;
}

/** Deletes come last, so that stopping anywhere loses nothing. */
export async function* reversingSteps(context: PlanContext, reversal: Reversal): Steps<Reverted> {
  for (const { entity, ids } of reversal.restore) {
    for (const some of inBatches(ids, ROWS_AT_ONCE)) {
      const along = await deletedAlong(context, entity, some);
      yield { kind: 'restore', entity, ids: some };
      for (const rows of along) yield { kind: 'restore', ...rows };
    }
  }
  const reverted = yield* revertRows(context, reversal.revert);
  const isLeft = (id: number): boolean =>
    reverted.conflicts.some((one) => one.entity === 'Tasks' && one.id === id);
  const closings = reversal.closings.filter(({ id }) => !isLeft(id));
  if (closings.length > 0) reverted.conflicts.push(...(yield* putBackClosings(context, closings)));
  for (const moves of reversal.moves) yield* moveBack(context, moves);
  for (const reshaping of reversal.reshape) yield { kind: 'build', ...reshaping };
  for (const { entity, ids } of reversal.remove) {
    for (const some of inBatches(ids, ROWS_AT_ONCE)) yield { kind: 'remove', entity, ids: some };
  }
  return { ...reverted, reverted: reverted.reverted + reversal.reshape.length };
}
