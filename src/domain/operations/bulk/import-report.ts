import { entriesOf, textAt, type JsonObject } from '../../base/json.js';
import { idRanges, quote } from '../../base/text/quote.js';
import type { CallContext } from '../../core/call/call-context.js';
import type { Outline, Item } from '../../core/call/outline.js';
import { rowsById } from '../../core/read/read-rows.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { withTitles } from '../../core/write/with-titles.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import type { Columns } from './columns.js';
import type { Table } from './open-table.js';
import { someRefusals, describeRefusal } from './refusals.js';
import { SAMPLE_SIZE, sampleOf } from './select-rows.js';
import type { Survey } from './survey.js';

const MOST_NAMED = 100;

/** What the import does not take of the file, each part with its reason. */
export type LeftOut = {
  ignored_columns?: JsonObject;
  left_out_rows?: { rows: string; reason: string }[];
};

export function leftOutOf({ ignored }: Columns, { leftOut }: Table): LeftOut {
  const byReason = new Map<string, number[]>();
  for (const { row, reason } of leftOut.toSorted((a, b) => a.row - b.row))
    if (!byReason.get(reason)?.push(row)) byReason.set(reason, [row]);
  const columns = [...ignored]
    .slice(0, MOST_NAMED)
    .map(([header, why]) => [header || '(no header)', why] as const);
  const rows = [...byReason].map(([reason, numbers]) => ({ rows: idRanges(numbers), reason }));
  const rest = [...byReason.values()].slice(MOST_NAMED).flat();
  return {
    ...(columns.length > 0 && { ignored_columns: Object.fromEntries(columns) }),
    ...(rows.length > 0 && {
      left_out_rows: [
        ...rows.slice(0, MOST_NAMED),
        ...(rest.length > 0
          ? [{ rows: idRanges(rest), reason: 'For reasons like those above.' }]
          : []),
      ],
    }),
  };
}

/** What is imported, but not quite as the file has it. */
export function lossWarnings({ rounded, reader }: Survey): string[] {
  return [
    ...[...rounded].map(
      ([header, { count, first, places }]) =>
        `The field of ${quote(header)} keeps ${places} decimal places, so ${count} of its values will be rounded, such as ${first}.`,
    ),
    ...[...reader.droppedLinks].map(
      ([header, count]) =>
        `${count} of the cells in ${quote(header)} have a link, and only their text is imported.`,
    ),
  ];
}

/** The first rows as a person can judge them: related records by title, and old values beside new ones. */
export async function sampleRows(
  context: CallContext,
  schema: EntitySchema,
  { newRows, updates, reader: { links } }: Survey,
): Promise<JsonObject> {
  const entity = schema.name;
  const changed = updates.slice(0, SAMPLE_SIZE);
  const records = await rowsById(
    context,
    entity,
    changed.map(({ id }) => id),
    { defaults: titleProjection(schema) },
  );
  const [created, changes] = await Promise.all([
    Promise.all(
      newRows.sample.map(async ({ number, values }) => ({
        row: number,
        new: await withTitles(context, entity, links.shown(values)),
      })),
    ),
    Promise.all(
      changed.map(async ({ id, row, step }) => ({
        row: row.number,
        id,
        title: titleOf(records.get(id) ?? {}, schema, context.language),
        old: await withTitles(context, entity, step.before),
        new: await withTitles(context, entity, links.shown(step.values)),
      })),
    ),
  ]);
  return {
    ...(created.length > 0 && { sample_new: created }),
    ...(changes.length > 0 && { sample_changes: changes }),
  };
}

export function importOutline(
  entity: string,
  { newRows, updates, updateCount, unchanged, refusals, reader: { links } }: Survey,
  columns: Columns,
  { ignored_columns = {}, left_out_rows = [] }: LeftOut,
): Outline {
  const created = newRows.sample.map(({ values }): Item => ({
    entity,
    fate: 'create',
    after: links.shown(values),
  }));
  const changed = updates.map(({ id, step }): Item => ({
    entity,
    id,
    before: step.before,
    after: links.shown(step.values),
  }));
  return {
    counts: { create: newRows.count, update: updateCount, unchanged, refused: refusals.length },
    items: [...created, ...sampleOf(changed)],
    total: newRows.count + updateCount,
    details: {
      columns: [...columns.used].map(([header, { name }]) =>
        header === name ? name : `${header} → ${name}`,
      ),
      ignored_columns: entriesOf(ignored_columns).map(
        ([name, why]) => `${name}: ${textAt(why) ?? ''}`,
      ),
      left_out_rows: left_out_rows.map(
        ({ rows, reason }) => `${/^\d+$/.test(rows) ? 'Row' : 'Rows'} ${rows}: ${reason}`,
      ),
      refusals: someRefusals(refusals).map(describeRefusal),
    },
  };
}
