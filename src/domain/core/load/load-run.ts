import { inBatches, ROWS_AT_ONCE } from '../../base/batches.js';
import { idOf, type Json, type JsonObject } from '../../base/json.js';
import { targetOf } from '../../platform/field-kinds.js';
import type { PlanContext } from '../call/call-context.js';
import type { Steps } from '../call/plan.js';
import { mapSlots } from '../change/value-checks.js';
import { BatchRun } from '../write/batch-run.js';
import type { Resolve } from './drafts.js';
import { nameOf, type LeftBehind } from './left-behind.js';
import type { Load } from './load.js';
import type { Action, Problem, RowState, SourceTable } from './source.js';
import type { TableSurvey } from './table-survey.js';

export type LoadCounts = Record<Exclude<Action, 'matched'> | 'removed', number>;

/** One run of a load's writes: its rehearsal, or the real one. */
export class LoadRun {
  readonly batch: BatchRun;
  readonly left: LeftBehind;
  /** The ids of the new records that something points at. */
  readonly made = new Map<RowState, number>();
  /** The rows that the survey passed, and that then failed. */
  private readonly failures = new Map<RowState, Problem>();
  private readonly alreadySo = new Set<RowState>();
  private readonly removed = new Map<TableSurvey, number>();

  constructor(
    readonly context: PlanContext,
    readonly load: Load,
  ) {
    const total = load.surveys.reduce(
      (sum, survey) =>
        sum +
        survey.newRows.count +
        survey.updates.length +
        (load.surplus.get(survey)?.length ?? 0),
      0,
    );
    this.batch = new BatchRun(context, total, load.rowsRead);
    this.left = load.left.copy();
  }

  problemOf(state: RowState): Problem | undefined {
    return this.failures.get(state) ?? state.problem;
  }

  countsOf(survey: TableSurvey): LoadCounts {
    const counts = {
      create: 0,
      update: 0,
      restore: 0,
      unchanged: 0,
      skipped: 0,
      conflict: 0,
      refused: 0,
    };
    for (const state of survey.rows) {
      const problem = this.problemOf(state);
      const action = this.alreadySo.has(state) ? 'unchanged' : state.action;
      if (problem) counts[problem.isConflict ? 'conflict' : 'refused'] += 1;
      else if (action && action !== 'matched') counts[action] += 1;
    }
    return { ...counts, removed: this.removed.get(survey) ?? 0 };
  }

  fail(state: RowState, problem: Problem): void {
    this.failures.set(state, problem);
  }

  markUnchanged(state: RowState): void {
    if (state.action === 'update') this.alreadySo.add(state);
  }

  readonly resolve: Resolve = (row) => {
    const state = this.load.links.numbered(row);
    const reason = `its record of ${state.entity} could not be made`;
    const failure = this.failures.has(state) && state.id === undefined;
    return (
      this.made.get(state) ??
      (failure ? { reason, example: nameOf(state) } : this.load.links.resolve(row))
    );
  };

  /** A preview names a new record by its row in the file. */
  shown(table: SourceTable, values: JsonObject): JsonObject {
    if (!this.context.isRehearsal || this.load.source.holdsRecords || this.made.size === 0)
      return values;
    const byRow = (value: Json): Json => {
      if (Array.isArray(value)) return value.map(byRow);
      const row = this.rowsMade.get(idOf(value) ?? 0);
      return row === undefined ? value : { row };
    };
    const links = table.slots.filter(({ field }) => targetOf(field) === table.entity);
    return mapSlots(values, links, byRow) ?? values;
  }

  private readonly rowsMade = new Map<number, number>();

  noteMade(state: RowState, id: number): void {
    this.made.set(state, id);
    if (!this.load.source.holdsRecords) this.rowsMade.set(id, state.number);
  }

  /** The lines of the file that these rows are. */
  linesOf(numbers: number[]): { lines?: number[] } {
    return this.load.source.holdsRecords ? {} : { lines: numbers };
  }

  /** A line stays if a row of its record failed, since that row may have been meant to replace it. */
  async *removeSurplus(survey: TableSurvey): Steps<void> {
    const { entity } = survey.table;
    const inDoubt = new Set(survey.rows.flatMap((row) => (this.problemOf(row) ? row.ownerId : [])));
    const lines = (this.load.surplus.get(survey) ?? []).filter(
      ({ ownerId }) => !inDoubt.has(ownerId),
    );
    const from = this.batch.refused.length;
    for (const some of inBatches(lines, ROWS_AT_ONCE))
      yield* this.batch.send(
        some.map(({ id }) => ({ number: id })),
        (items) => ({ kind: 'remove', entity, ids: items.map(({ number }) => number) }),
      );
    const kept = this.batch.refused.slice(from);
    for (const { row, reason } of kept)
      this.left.add(
        entity,
        undefined,
        `The source lacks it, but it was not deleted: ${reason}`,
        `id ${row} here`,
      );
    this.removed.set(survey, lines.length - kept.length);
  }
}
