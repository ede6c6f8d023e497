import * as z from 'zod';
import { textAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { entityName, paging, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { compareWithMoment } from '../../core/read/day-filters.js';
import { readPage } from '../../core/read/paging.js';
import { readRows } from '../../core/read/read-rows.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import type { Filter } from '../../platform/filters.js';
import { ownEntities, readSources, visibleToKey } from './sources.js';

type Deleted = { entity_name: string; record_id: number; title: string | null; deleted_at: string };

/** Counted first, since most entities have nothing in the trash, and then need no schema. */
async function deletedIn(
  context: ReadContext,
  entity: string,
  filters: Filter[],
  limit: number,
): Promise<Deleted[]> {
  // A tabular row whose record is deleted too is shown only with such relations.
  const selection = { filters, deletedScope: 'deleted', includeDeletedRelations: true } as const;
  if ((await context.records.count(entity, selection)) === 0) return [];
  const schema = await context.schemas.of(entity);
  const rows = await readRows(
    context,
    entity,
    {
      ...selection,
      order: [{ field: 'deletedAt', order: 'desc' }],
      defaults: { ...titleProjection(schema), deletedAt: true },
    },
    { limit, offset: 0 },
  );
  return rows.map((row) => ({
    entity_name: schema.name,
    record_id: row.id,
    title: titleOf(row, schema, context.language),
    deleted_at: textAt(row, 'deletedAt') ?? '',
  }));
}

async function usualSources(context: ReadContext): Promise<string[]> {
  const listed = (await context.schemas.entities({ fresh: true })).map(({ name }) => name);
  context.note(
    forAgent(
      'hint',
      'Comments, tabular rows and blocks of pages are listed only if entity_names names their entity.',
    ),
  );
  return [
    ...['Tasks', 'Docs', 'Pages'].filter((name) => listed.includes(name)),
    ...(await ownEntities(context)),
  ];
}

export const listDeleted = defineOperation({
  name: 'list_deleted',
  summary:
    'List deleted tasks, pages and records of all entities, newest first. restore_record brings one back.',
  keywords: 'trash bin removed missing lost disappeared кошик видалені видалено зникло',
  toolset: 'find',
  effect: 'read',
  example: { since: '-7d' },
  input: {
    since: shortText.optional().describe('A date, monday or -7d'),
    entity_names: z.array(entityName).min(1).max(1000).optional().describe('Only these'),
    ...paging(30),
  },
  async run(args, context) {
    const since =
      args.since === undefined
        ? undefined
        : context.calendar.read(args.since, 'since', { past: true });
    const filters = since ? [compareWithMoment('deletedAt', '>=', since)] : [];
    const entities = await visibleToKey(context, [
      ...new Set(args.entity_names ?? (await usualSources(context))),
    ]);
    return readPage(context, args, async ({ limit, offset }) => {
      const deleted = await readSources(
        context,
        entities.map((entity) => [
          entity,
          () => deletedIn(context, entity, filters, offset + limit),
        ]),
      );
      return deleted
        .sort((a, b) => Date.parse(b.deleted_at) - Date.parse(a.deleted_at))
        .slice(offset, offset + limit);
    });
  },
});
