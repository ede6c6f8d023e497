import type { PlanContext, ReadContext } from '../../../core/call/call-context.js';
import type { Explanation, Plan, Steps } from '../../../core/call/plan.js';
import { BatchRun } from '../batch-run.js';
import { inDependencyOrder } from './copy-order.js';
import { CopyRun } from './copy-run.js';
import type { Left } from './left-behind.js';
import { Matches } from './matches.js';
import type { Source, SourceTable } from './source.js';
import type { TableCopy } from './table-copy.js';
import { TableWriter } from './table-writer.js';

/** `in_source` counts the rows asked for, and `in_target` all that the entity holds here. */
type Sides = { entity: string; in_source: number; in_target: number };
export type Copied = {
  source: string;
  entities: (Sides & Record<'created' | 'updated' | 'unchanged' | 'removed' | 'refused', number>)[];
  left_behind: Left[];
};

type Tally = Pick<TableCopy, 'counts'> & { entity: string; inSource: number };

const talliesOf = ({ copies }: CopyRun): Tally[] =>
  [...copies].map(([entity, { counts, match }]) => ({
    entity,
    counts,
    inSource: match.selected.size,
  }));

const sidesOf = async ({ records }: ReadContext, { entity, inSource }: Tally): Promise<Sides> => ({
  entity,
  in_source: inSource,
  in_target: await records.count(entity, {}),
});

const rowsChanged = ({ counts }: Tally): number => counts.updated + counts.linked + counts.removed;

async function* write(context: PlanContext, run: CopyRun, expected: Tally[]): Steps<void> {
  const batches: BatchRun[] = [];
  let start = 0;
  function writerFor(table: SourceTable): TableWriter {
    const tally = expected.find(({ entity }) => entity === table.entity);
    const total = tally ? tally.counts.created + rowsChanged(tally) : 0;
    const batch = new BatchRun(context, total, start);
    batches.push(batch);
    start += total;
    return new TableWriter(context, table, batch, (id, reason) =>
      run.left.add(
        table.entity,
        undefined,
        `the source lacks it, but it was not deleted: ${reason}`,
        `id ${id} here`,
      ),
    );
  }
  try {
    yield* run.steps(writerFor);
  } catch (error) {
    const whole = new BatchRun(context, start);
    for (const { written, refused } of batches) {
      whole.written += written;
      for (const refusal of refused) whole.refused.push(refusal);
    }
    throw whole.stoppedBy(error);
  }
}

async function reportOf(context: ReadContext, { name }: Source, run: CopyRun): Promise<Copied> {
  const entities = talliesOf(run).map(async (tally) => {
    const { created, updated, unchanged, removed, refused } = tally.counts;
    return { ...(await sidesOf(context, tally)), created, updated, unchanged, removed, refused };
  });
  const left = run.leftBehind();
  if (left.length > 0) context.markIncomplete();
  return { source: name, entities: await Promise.all(entities), left_behind: left };
}

async function explainCopy(
  context: ReadContext,
  { name }: Source,
  { tallies, left }: { tallies: Tally[]; left: Left[] },
): Promise<Explanation> {
  const entities = tallies.map(async (tally) => {
    const { created, updated, unchanged, removed, refused } = tally.counts;
    const sides = await sidesOf(context, tally);
    return { ...sides, create: created, update: updated, unchanged, remove: removed, refused };
  });
  const sumOf = (kind: 'unchanged' | 'refused'): number =>
    tallies.reduce((sum, { counts }) => sum + counts[kind], 0);
  return {
    skipped: { unchanged: sumOf('unchanged'), refused: sumOf('refused') },
    summary: { source: name, entities: await Promise.all(entities), left_behind: left },
    details: { left_behind: left },
  };
}

/** The claim of an import: a repeated call waits, and then finds the rows of the first. */
export async function claimEntities(context: PlanContext, entities: string[]): Promise<void> {
  for (const entity of entities.toSorted()) await context.claim(entity, ['import']);
}

/** The rehearsal and the real run each walk the source, so that no more than a page of it is ever held. */
export async function planCopy(context: PlanContext, source: Source): Promise<Plan<Copied>> {
  const names = source.tables.map(({ entity }) => entity);
  await claimEntities(context, names);
  const matches = new Matches(context, source);
  let rows = 0;
  for (const table of inDependencyOrder(source.tables))
    rows += (await matches.of(table)).selected.size;
  // Only the counts are kept, so that the rehearsal's sets of ids are freed before the real run.
  let rehearsed: { tallies: Tally[]; left: Left[] } = { tallies: [], left: [] };
  return {
    target: {
      entity: names[0] ?? '',
      id: null,
      title: `${rows} ${rows === 1 ? 'row' : 'rows'} from ${source.name}`,
    },
    explain: () => explainCopy(context, source, rehearsed),
    resumable: true,
    async *steps() {
      const run = new CopyRun(context, source, matches);
      yield* write(context, run, rehearsed.tallies);
      if (!context.isRehearsal) return reportOf(context, source, run);
      rehearsed = { tallies: talliesOf(run), left: run.leftBehind() };
      return { source: source.name, entities: [], left_behind: [] };
    },
  };
}
