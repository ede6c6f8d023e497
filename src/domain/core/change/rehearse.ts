import { SuppaError } from '../../base/errors.js';
import { idsIn } from '../../base/json.js';
import type { Query, Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { isPlaceholder, type ChangedRow } from '../call/changed-row.js';
import type { Step, Steps, Write } from '../call/plan.js';
import type { ChangeSet } from './change-set.js';

/** Judges a write, or rows that were only announced. It throws to refuse them. */
export interface Judge {
  intent(write: Write): Promise<void>;
  announced(rows: ChangedRow[]): Promise<void>;
}

/** The rows that a rehearsal has made, for a plan that reads one back by its id. */
export function madeRowsIn(change: ChangeSet, entity: string, query: Query): Row[] | undefined {
  const ids = (query.filters ?? []).flatMap((filter) =>
    'field' in filter && filter.field === 'id' && ['=', 'in'].includes(filter.comparator)
      ? idsIn([filter.value ?? null].flat())
      : [],
  );
  if (ids.length === 0 || !ids.every(isPlaceholder)) return undefined;
  return ids.map((id) => ({ ...change.rowOf(entity, id)?.after, id }));
}

/**
 * Runs a plan's steps into a change set, and sends nothing. A refusal is not thrown into the steps,
 * which might take it for the failure of one row and go on.
 */
export async function rehearse(
  steps: Steps<unknown>,
  change: ChangeSet,
  parts: { context: ReadContext; judge: Judge; isSkipped: (write: Write) => Promise<boolean> },
): Promise<void> {
  const { context, judge, isSkipped } = parts;
  async function take(step: Step): Promise<Row[]> {
    if (context.signal?.aborted)
      throw new SuppaError(
        'cancelled',
        'Cancelled. Nothing was written.',
        'Call again when ready.',
      );
    if (step.kind === 'parallel') {
      for (const branch of step.branches) await rehearse(branch, change, parts);
      return [];
    }
    if (step.kind === 'announce') {
      await judge.announced(step.rows);
      await change.announce(step.rows);
      return [];
    }
    if (await isSkipped(step)) return [];
    await judge.intent(step);
    // Nothing else here waits, so other calls, a cancellation and the garbage collector need a turn.
    if (step.kind === 'insert' && step.rows.length > 1)
      await new Promise((next) => setTimeout(next));
    return change.add(step);
  }
  let next = await steps.next();
  while (!next.done) next = await steps.next(await take(next.value));
}
