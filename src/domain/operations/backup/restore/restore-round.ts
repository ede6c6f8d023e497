import { inBatches, ROWS_AT_ONCE } from '../../../base/batches.js';
import type { CallContext } from '../../../core/call/call-context.js';
import { isPlaceholder } from '../../../core/call/changed-row.js';
import type { Steps } from '../../../core/call/plan.js';
import { moveBack } from '../../../core/journal/revert-order.js';
import { putBackClosings } from '../../../core/journal/task-closings.js';
import type { Left } from '../../../core/load/left-behind.js';
import { LoadRun } from '../../../core/load/load-run.js';
import { loadSteps } from '../../../core/load/load-steps.js';
import { Load } from '../../../core/load/load.js';
import { BLOCKS } from '../../../platform/entity-names.js';
import { FileCarrier } from '../../bulk/copy/carry-files.js';
import { leftBehind } from '../../bulk/copy/plan-copy.js';
import type { BackupSource } from './backup-source.js';

export const COUNT_KINDS = [
  'restored',
  'updated',
  'created',
  'removed',
  'files',
  'refused',
] as const;

export type RestoreCounts = Record<(typeof COUNT_KINDS)[number], number>;

/** One comparison of a backup with the tenant, and the writes that remove the differences. */
export class RestoreRound {
  private run: LoadRun;
  private readonly removed = new Map<string, number>();

  private constructor(
    private readonly context: CallContext,
    readonly source: BackupSource,
    private readonly load: Load,
    private readonly carrier: FileCarrier,
  ) {
    this.run = new LoadRun(context, load);
  }

  static async survey(context: CallContext, source: BackupSource): Promise<RestoreRound> {
    const load = await Load.survey(context, source, { ifDeleted: 'restore', isUnlimited: true });
    // The later steps need the ids that these get.
    for (const { table, rows } of load.surveys)
      if (['Tasks', 'Pages', BLOCKS].includes(table.entity))
        for (const row of rows) row.isPointedAt = true;
    return new RestoreRound(
      context,
      source,
      load,
      await FileCarrier.survey(context, load, source.files),
    );
  }

  /** Of the last run of the steps. */
  get counts(): Map<string, RestoreCounts> {
    return new Map(
      this.load.surveys.map((survey) => {
        const { entity } = survey.table;
        const { restore, update, create, refused, conflict } = this.run.countsOf(survey);
        const counts = {
          restored: restore,
          updated: update,
          created: create,
          removed: this.removed.get(entity) ?? 0,
          files: this.carrier.countOf(entity),
          refused: refused + conflict,
        };
        return [entity, counts];
      }),
    );
  }

  get leftBehind(): Left[] {
    return [...leftBehind(this.source, this.run), ...this.source.extras.left.list()];
  }

  async *steps(): Steps<void> {
    const run = (this.run = new LoadRun(this.context, this.load));
    try {
      yield* loadSteps(run);
      yield* this.closeTasks();
      yield* this.carrier.steps(run);
      yield* this.removeAdded();
      yield* this.orderBlocks();
    } catch (error) {
      throw run.batch.stoppedBy(error);
    }
  }

  /** By its id in the backup, the id of a record that is here by now. */
  private async finderFor(entity: string): Promise<(id: number) => number | undefined> {
    const find = await this.source.comparison.sides.finderFor(entity);
    return (id) => find(id, undefined) ?? this.run.made.get(this.load.links.stateOf(entity, id));
  }

  private async *closeTasks(): Steps<void> {
    const { closings } = this.source.extras;
    if (closings.length === 0) return;
    const find = await this.finderFor('Tasks');
    const all = closings.flatMap(({ id: own, closedAt, closedBy: [by] }) => {
      const id = this.run.problemOf(this.load.links.stateOf('Tasks', own)) ? undefined : find(own);
      const closedBy = by?.id === undefined ? null : { id: by.id };
      return id === undefined ? [] : { id, values: { closedAt, closedBy } };
    });
    // A rehearsal answers for the tasks that it has made only if they are asked for apart.
    for (const isMade of [false, true])
      yield* putBackClosings(
        this.context,
        all.filter(({ id }) => isPlaceholder(id) === isMade),
      );
  }

  private async *removeAdded(): Steps<void> {
    const { batch, left } = this.run;
    for (const [entity, ids] of [...this.source.extras.removals].reverse()) {
      const from = batch.refused.length;
      for (const some of inBatches(ids, ROWS_AT_ONCE))
        yield* batch.send(
          some.map((number) => ({ number })),
          (items) => ({ kind: 'remove', entity, ids: items.map(({ number }) => number) }),
        );
      const kept = batch.refused.slice(from);
      for (const { row, reason } of kept)
        left.add(entity, undefined, `It was not removed: ${reason}`, `id ${row}`);
      this.removed.set(entity, ids.length - kept.length);
    }
  }

  private async *orderBlocks(): Steps<void> {
    const { extras, comparison } = this.source;
    if (extras.pages.size === 0) return;
    const [findPage, findBlock] = [await this.finderFor('Pages'), await this.finderFor(BLOCKS)];
    const branches: Steps<void>[] = [];
    for (const page of extras.pages) {
      const [id, saved = []] = [findPage(page), await comparison.sides.before.orderOf(page)];
      if (id === undefined || isPlaceholder(id) || saved.length === 0) continue;
      const order = saved.flatMap((block) => findBlock(block) ?? []);
      const within = { field: 'page', id };
      branches.push(
        moveBack(this.context, { kind: 'move', entity: BLOCKS, ids: order, order, within }),
      );
    }
    yield { kind: 'parallel', entity: BLOCKS, branches };
  }
}
