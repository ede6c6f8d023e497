import { stringify } from 'safe-stable-stringify';
import { hasCode, unlessRefused } from '../../base/errors.js';
import { idOf, type JsonObject } from '../../base/json.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { PlanContext, ReadContext } from '../call/call-context.js';
import type { Steps } from '../call/plan.js';
import { rowsById } from '../read/read-rows.js';
import { writeRows } from '../write/in-chunks.js';
import type { Conflict } from './revert-values.js';

// The tenant sets these when a task reaches a closed stage, and clears them when it leaves one.
const CLOSING: Projection = { closedAt: true, closedBy: { id: true } };

export type Closing = { id: number; values: JsonObject };

export const movesTask = (entity: string, values: JsonObject): boolean =>
  entity === 'Tasks' && 'stage' in values;

/** When and by whom each task was closed, as a write would put it back. */
export async function closingsOf(
  context: ReadContext,
  ids: number[],
): Promise<Map<number, JsonObject>> {
  const query = { defaults: CLOSING, includeDeletedRelations: true };
  const rows =
    (await unlessRefused(rowsById(context, 'Tasks', ids, query))) ?? new Map<number, Row>();
  return new Map(
    [...rows].map(([id, { closedAt = null, closedBy }]) => [
      id,
      { closedAt, closedBy: closedBy ? { id: idOf(closedBy) } : null },
    ]),
  );
}

/** Each closing that its task does not have, with the one that it has. */
async function unmet(
  context: ReadContext,
  closings: Closing[],
): Promise<(Closing & { before: JsonObject })[]> {
  const now = await closingsOf(
    context,
    closings.map(({ id }) => id),
  );
  return closings.flatMap((closing) => {
    const before = now.get(closing.id);
    return before && stringify(before) !== stringify(closing.values) ? { ...closing, before } : [];
  });
}

/** After the stages, since moving a task back makes the tenant close it anew, at this moment. */
export async function* putBackClosings(
  context: PlanContext,
  closings: Closing[],
): Steps<Conflict[]> {
  const wanted = await unmet(context, closings);
  yield* writeRows(context, 'Tasks', wanted, async function* (closing) {
    try {
      yield { kind: 'update', entity: 'Tasks', ...closing };
    } catch (error) {
      // Whether a tenant takes these fields is unknown, so the read below decides.
      if (!hasCode(error, 'tenant_refused', 'forbidden', 'not_found')) throw error;
    }
  });
  const kept = context.isRehearsal ? [] : await unmet(context, wanted);
  return kept.map(({ id, values, before }) => ({
    entity: 'Tasks',
    id,
    field: 'closedAt',
    reason: `the tenant sets it itself, and did not take back ${JSON.stringify(values.closedAt)}`,
    now: before.closedAt ?? null,
  }));
}
