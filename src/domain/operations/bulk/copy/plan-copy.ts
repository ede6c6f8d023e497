import type { CallContext, ReadContext } from '../../../core/call/call-context.js';
import type { Explanation, Plan } from '../../../core/call/plan.js';
import { sentenceOf } from '../../../core/load/drafts.js';
import { LeftBehind, nameOf, type Left } from '../../../core/load/left-behind.js';
import { LoadRun } from '../../../core/load/load-run.js';
import { loadSteps } from '../../../core/load/load-steps.js';
import { Load } from '../../../core/load/load.js';
import type { LoadOptions, Source } from '../../../core/load/source.js';
import { FileCarrier } from './carry-files.js';
import type { FileValue } from './source-files.js';

/** `in_source` counts the rows asked for, and `in_target` all that the entity holds here. */
type Sides = { entity: string; in_source: number; in_target: number };

type Outcomes = 'created' | 'updated' | 'unchanged' | 'removed' | 'refused';

export type Copied = {
  source: string;
  entities: (Sides &
    Record<Outcomes, number> &
    Partial<Record<'restored' | 'conflicts' | 'files', number>>)[];
  left_behind: Left[];
};

/** A source of records, with the entities of it that cannot be copied at all. */
export interface RecordSource extends Source {
  skipped: { entity: string; reason: string }[];
  /** Known once the rows have been read. */
  files?: FileValue[];
}

export function leftBehind({ skipped, tables }: RecordSource, run: LoadRun): Left[] {
  const unread = tables.flatMap((table) =>
    (table.unread?.() ?? []).map(({ field, reason }) => ({ entity: table.entity, field, reason })),
  );
  const rows = new LeftBehind();
  for (const state of run.load.surveys.flatMap((survey) => survey.rows)) {
    const { reason, field, detail, next } = run.problemOf(state) ?? {};
    if (reason === undefined) continue;
    const example = detail ? `${nameOf(state)}: ${detail}` : nameOf(state);
    rows.add(
      state.entity,
      undefined,
      sentenceOf(field ? `${field}: ${reason}` : reason, next),
      example,
    );
  }
  return [...skipped, ...unread, ...rows.list(), ...run.left.list()];
}

async function reportOf(
  { records }: ReadContext,
  source: RecordSource,
  run: LoadRun,
  carrier: FileCarrier,
): Promise<Copied> {
  const entities = run.load.surveys.map(async (survey) => {
    const { entity } = survey.table;
    const { create, update, restore, unchanged, removed, refused, conflict } = run.countsOf(survey);
    return {
      entity,
      in_source: survey.rows.length,
      in_target: await records.count(entity, {}),
      created: create,
      updated: update,
      unchanged,
      removed,
      refused: refused + conflict,
      ...(restore > 0 && { restored: restore }),
      ...(conflict > 0 && { conflicts: conflict }),
      ...(carrier.countOf(entity) > 0 && { files: carrier.countOf(entity) }),
    };
  });
  return {
    source: source.name,
    entities: await Promise.all(entities),
    left_behind: leftBehind(source, run),
  };
}

/** A dry run names its counts for what will be done. */
function explanationOf({ entities, ...rest }: Copied): Explanation {
  const sumOf = (kind: Outcomes): number => entities.reduce((sum, one) => sum + one[kind], 0);
  const planned = entities.map(({ created, updated, removed, restored, ...others }) => ({
    ...others,
    create: created,
    update: updated,
    remove: removed,
    restore: restored,
  }));
  return {
    skipped: { unchanged: sumOf('unchanged'), refused: sumOf('refused') },
    summary: { ...rest, entities: planned },
    details: { left_behind: rest.left_behind },
  };
}

export async function planCopy(
  context: CallContext,
  source: RecordSource,
  options: LoadOptions,
): Promise<Plan<Copied>> {
  const load = await Load.survey(context, source, options);
  const rows = load.surveys.reduce((sum, survey) => sum + survey.rows.length, 0);
  const carrier = await FileCarrier.survey(context, load, source.files ?? []);
  let run = new LoadRun(context, load);
  return {
    target: {
      entity: source.tables[0]?.entity ?? '',
      id: null,
      title: `${rows} ${rows === 1 ? 'row' : 'rows'} from ${source.name}`,
    },
    explain: async () => explanationOf(await reportOf(context, source, run, carrier)),
    resumable: true,
    async *steps() {
      run = new LoadRun(context, load);
      try {
        yield* loadSteps(run);
        yield* carrier.steps(run);
      } catch (error) {
        throw run.batch.stoppedBy(error);
      }
      if (context.isRehearsal) return { source: source.name, entities: [], left_behind: [] };
      const report = await reportOf(context, source, run, carrier);
      if (report.left_behind.length > 0) context.markIncomplete();
      return report;
    },
  };
}
