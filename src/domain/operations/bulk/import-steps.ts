import { SuppaError } from '../../base/errors.js';
import { idRanges } from '../../base/text/quote.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import type { Steps } from '../../core/call/plan.js';
import { findRow } from '../../core/read/read-rows.js';
import { titleFieldOf } from '../../core/read/titles.js';
import { inChunks, writeRows } from '../../core/write/in-chunks.js';
import { holdsValues } from '../../core/write/unchanged-updates.js';
import { where } from '../../platform/filters.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import type { BatchRun } from './batch-run.js';
import type { FileLinks } from './file-links.js';
import type { NewRow } from './new-rows.js';
import { refusalOf } from './refusals.js';
import type { Survey } from './survey.js';

async function newestId(context: ReadContext, entity: string): Promise<number> {
  return (
    (await findRow(context, entity, { defaults: {}, order: [{ field: 'id', order: 'desc' }] }))
      ?.id ?? 0
  );
}

/** That a refused insert writes none of its rows is assumed, and a retry would double any it did. */
async function assertNoneKept(
  context: ReadContext,
  schema: EntitySchema,
  rows: NewRow[],
  newest: number,
): Promise<void> {
  const title = titleFieldOf(schema) ?? '';
  const first = rows[0]?.values[title];
  const filters = [
    where('id', '>', newest),
    ...(typeof first === 'string' ? [where(title, '=', first)] : []),
  ];
  const kept = await findRow(context, schema.name, { filters, defaults: {} });
  if (!kept) return;
  throw new SuppaError(
    'outcome_unknown',
    `The tenant refused rows ${idRanges(rows.map(({ number }) => number))}, yet ${schema.name} ${kept.id} has appeared, so it may have kept some.`,
    'Import again with key_fields, which makes no duplicates.',
  );
}

/** The rows with the ids of those that they point at. One whose target was not created is refused. */
function linkedRows(rows: NewRow[], links: FileLinks, run: BatchRun): NewRow[] {
  return rows.flatMap(({ number, values }) => {
    try {
      return [{ number, values: links.linkedRow(values) }];
    } catch (error) {
      run.refused.push(refusalOf(number, error));
      return [];
    }
  });
}

export async function* importSteps(
  context: PlanContext,
  schema: EntitySchema,
  survey: Survey,
  run: BatchRun,
): Steps<{ created: number; updated: number }> {
  const entity = schema.name;
  const newest =
    survey.newRows.count > 1 && !context.isRehearsal ? await newestId(context, entity) : 0;
  const { links } = survey.reader;
  for (const unlinked of survey.newRows.batches()) {
    // A rehearsal names a new row by its number in the file, and leaves the links for the real run to settle.
    const batch = context.isRehearsal
      ? unlinked.map(({ number, values }) => ({ number, values: links.shown(values) }))
      : linkedRows(unlinked, links, run);
    if (batch.length === 0) continue;
    yield* run.send(
      batch,
      (rows) => ({
        kind: 'insert',
        entity,
        rows: rows.map(({ values }) => values),
        lines: rows.map(({ number }) => number),
        returning: {},
        findOut: () => survey.matcher.findAll(rows),
      }),
      (rows) => assertNoneKept(context, schema, rows, Math.max(newest, run.newestId)),
      (rows, made) => {
        if (made.length !== rows.length || context.isRehearsal) return;
        rows.forEach(({ number }, at) => {
          links.settle(number, made[at]?.id);
        });
      },
    );
  }
  const created = run.written;
  yield* inChunks(context, entity, survey.updates, async function* (chunk) {
    const { updates, refused } = await survey.refresh(chunk);
    run.refused.push(...refused);
    const rows = updates.map(({ row, step }) => ({
      number: row.number,
      step,
      values: step.values,
    }));
    yield* writeRows(context, entity, rows, ({ number, step }) =>
      run.update(number, {
        ...step,
        lines: [number],
        findOut: async () => ((await holdsValues(context, step)) ? [] : undefined),
      }),
    );
  });
  return { created, updated: run.written - created };
}
