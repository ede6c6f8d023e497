import type { CallContext } from '../../../core/call/call-context.js';
import type { Plan, Steps, Touch } from '../../../core/call/plan.js';
import { BatchRun } from '../batch-run.js';
import { CopyRun } from './copy-run.js';
import type { Left } from './left-behind.js';
import { Matches } from './matches.js';
import type { Source, SourceTable } from './source.js';
import { IMAGINED, type TableCopy } from './table-copy.js';
import { TableWriter, type Writer } from './table-writer.js';

/** `in_source` counts the rows asked for, and `in_target` all that the entity holds here. */
type Sides = { entity: string; in_source: number; in_target: number };
export type Copied = {
  source: string;
  entities: (Sides & Record<'created' | 'updated' | 'unchanged' | 'removed' | 'refused', number>)[];
  left_behind: Left[];
};

type Tally = Pick<TableCopy, 'counts'> & { entity: string; inSource: number };

/* eslint-disable require-yield -- a dry run has no step */
const PRETENDER: Writer = {
  async *insert(drafts) {
    return new Map(drafts.map((draft) => [draft, IMAGINED]));
  },
  async *update(changes) {
    return new Map(changes.map(({ id, draft }) => [draft, id]));
  },
  async *remove(ids) {
    return ids.length;
  },
};
/* eslint-enable require-yield */

const talliesOf = ({ copies }: CopyRun): Tally[] =>
  [...copies].map(([entity, { counts, match }]) => ({
    entity,
    counts,
    inSource: match.selected.size,
  }));

/** Keeps only the counts, so that the dry run's sets of ids are freed before the real one. */
async function rehearse(run: CopyRun): Promise<{ tallies: Tally[]; left: Left[] }> {
  await run.steps(() => PRETENDER).next();
  return { tallies: talliesOf(run), left: run.leftBehind() };
}

const sidesOf = async ({ records }: CallContext, { entity, inSource }: Tally): Promise<Sides> => ({
  entity,
  in_source: inSource,
  in_target: await records.count(entity, {}),
});

const rowsChanged = ({ counts }: Tally): number => counts.updated + counts.linked + counts.removed;

function touchesOf({ entity, counts }: Tally): Touch[] {
  const rows = {
    create: counts.created,
    update: counts.updated + counts.linked,
    delete: counts.removed,
  };
  return (['create', 'update', 'delete'] as const).flatMap((verb) =>
    rows[verb] > 0 ? { entity, verb } : [],
  );
}

async function* write(context: CallContext, run: CopyRun, expected: Tally[]): Steps<void> {
  const batches: BatchRun[] = [];
  let start = 0;
  function writerFor(table: SourceTable): Writer {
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

async function reportOf(context: CallContext, { name }: Source, run: CopyRun): Promise<Copied> {
  const entities = talliesOf(run).map(async (tally) => {
    const { created, updated, unchanged, removed, refused } = tally.counts;
    return { ...(await sidesOf(context, tally)), created, updated, unchanged, removed, refused };
  });
  const left = run.leftBehind();
  if (left.length > 0) context.markIncomplete();
  return { source: name, entities: await Promise.all(entities), left_behind: left };
}

/** The claim of an import: a repeated call waits, and then finds the rows of the first. */
export async function claimEntities(context: CallContext, entities: string[]): Promise<void> {
  for (const entity of entities.toSorted()) await context.claim(entity, ['import']);
}

/** Walks the source once to count, and again to write, so that no more than a page of it is ever held. */
export async function planCopy(context: CallContext, source: Source): Promise<Plan<Copied>> {
  const names = source.tables.map(({ entity }) => entity);
  await claimEntities(context, names);

  const matches = new Matches(context, source);
  const { tallies, left } = await rehearse(new CopyRun(context, source, matches));
  const entities = tallies.map(async (tally) => {
    const { created, updated, unchanged, removed, refused } = tally.counts;
    const sides = await sidesOf(context, tally);
    return { ...sides, create: created, update: updated, unchanged, remove: removed, refused };
  });
  const rows = tallies.reduce((sum, { inSource }) => sum + inSource, 0);
  const title = `${rows} ${rows === 1 ? 'row' : 'rows'} from ${source.name}`;
  return {
    target: { entity: names[0] ?? '', id: null, title },
    subject: `${names.join(', ')}: ${title}`,
    proposed: { source: source.name, entities: await Promise.all(entities), left_behind: left },
    current: null,
    basis: tallies.map(({ entity, counts }) => ({ entity, ...counts })),
    touches: tallies.flatMap(touchesOf),
    deletes: tallies.some(({ counts }) => counts.removed > 0),
    batch: tallies.reduce((sum, tally) => sum + rowsChanged(tally), 0),
    resumable: true,
    async *steps() {
      const run = new CopyRun(context, source, matches);
      yield* write(context, run, tallies);
      return reportOf(context, source, run);
    },
  };
}
