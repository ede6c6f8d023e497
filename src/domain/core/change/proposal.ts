import { isBlank, type Json, type JsonObject } from '../../base/json.js';
import { ROW_ACTIONS, type ChangedRow, type Counts, type RowAction } from '../call/changed-row.js';
import type { Explanation, Target } from '../call/plan.js';
import type { PreviewState, Proposal } from '../call/preview.js';
import { totalOf } from './change-set.js';

/** A change set made ready to show, to the agent and to a person alike. */
export interface ShownChange extends Omit<Explanation, 'warnings'> {
  target: Target;
  /** What has become of it, if it is a kept one. */
  state?: PreviewState;
  counts: Counts;
  /** A sample, from `readableRows`. */
  rows: ChangedRow[];
  warnings: string[];
  undo: string | undefined;
}

const SAMPLE_KEYS: Record<RowAction, string> = {
  create: 'sample_new',
  update: 'sample_changes',
  delete: 'sample_deleted',
  restore: 'sample_restored',
  move: 'sample_moved',
};

/** One row, as a preview and `get_preview` give it. `home` is the entity that goes without saying. */
export const rowJson = (row: ChangedRow, home?: string): JsonObject => ({
  row: row.line,
  entity: row.entity === home ? undefined : row.entity,
  id: row.id,
  title: row.title,
  old: isBlank(row.before) ? undefined : row.before,
  new: isBlank(row.after) ? undefined : row.after,
});

function samplesOf(rows: ChangedRow[], home: string): JsonObject {
  const lists = ROW_ACTIONS.map((action) => {
    const own = rows.filter((row) => row.action === action).map((row) => rowJson(row, home));
    return [SAMPLE_KEYS[action], own.length > 0 ? own : undefined] as const;
  });
  return Object.fromEntries(lists);
}

/** The row that the change is all about, if it has one. */
export function soleRowOf({ target, rows, counts, skipped }: ShownChange): ChangedRow | undefined {
  const [row] = rows;
  if (!row || totalOf(counts) > 1 || skipped || row.entity !== target.entity) return undefined;
  return (row.isSchema ? target.id !== null : (row.id ?? null) === target.id) ? row : undefined;
}

function sidesOf({ action, before, after }: ChangedRow): [JsonObject, Json] {
  if (action !== 'delete' && action !== 'restore') return [after ?? {}, before ?? null];
  return [{ deleted: action === 'delete' }, { deleted: action !== 'delete', ...before }];
}

/** One record has its new values beside its old ones. Several have their counts and a sample. */
export function proposalOf(shown: ShownChange): Pick<Proposal, 'proposed_changes' | 'current'> {
  const { target, counts, rows, skipped, summary } = shown;
  const sole = soleRowOf(shown);
  if (sole) {
    const [proposed, current] = sidesOf(sole);
    return { proposed_changes: { ...proposed, ...summary }, current };
  }
  if (rows.length === 0 && target.id !== null)
    return { proposed_changes: { ...summary }, current: {} };
  const tally = { create: 0, update: 0, delete: 0, ...counts, ...skipped };
  return {
    proposed_changes: { ...tally, ...summary, ...samplesOf(rows, target.entity) },
    current: null,
  };
}
