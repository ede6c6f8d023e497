import { textAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { companyEntityTest } from '../../core/read/company-entities.js';
import { readRows, type RowQuery } from '../../core/read/read-rows.js';
import { checklistsOf, responsibleSlots, unclosedIn } from '../../core/read/responsible.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { isToOne } from '../../platform/field-kinds.js';
import { allOf, anyOf, where } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { Row, Window } from '../../ports/records-api.js';

/** Each costs a request for its schema and one for its rows. */
const MOST_ENTITIES = 20;

/** The unticked items that name me, or that name nobody and are on my open tasks. */
export async function myChecklistItems(
  context: ReadContext,
  me: number,
  project: number | undefined,
  window: Window,
): Promise<Row[]> {
  const checklists = await checklistsOf(context);
  if (checklists?.tick === undefined) return [];
  const { entity, toTask, tick } = checklists;
  const people = await responsibleSlots(context, entity);
  const isMine = anyOf(
    ...people.map(({ name }) => where(`${name}.id`, '=', me)),
    allOf(
      where(`${toTask}.assignedTo.id`, '=', me),
      ...people.map(({ name }) => where(name, 'is null')),
    ),
  );
  const filters = [
    isMine,
    anyOf(where(tick, '=', false), where(tick, 'is null')),
    where(`${toTask}.closedAt`, 'is null'),
    where(`${toTask}.deletedAt`, 'is null'),
    ...(project === undefined ? [] : [where(`${toTask}.project.id`, '=', project)]),
  ];
  const defaults: Projection = {
    ...titleProjection(await context.schemas.of(entity)),
    [toTask]: { id: true, title: true },
  };
  return readRows(context, entity, { filters, defaults, includeDeletedRelations: true }, window);
}

async function recordsIn(
  context: ReadContext,
  entity: string,
  me: number,
  limit: number,
): Promise<Row[]> {
  const [schema, slots] = [
    await context.schemas.of(entity),
    (await responsibleSlots(context, entity)).filter(({ field }) => isToOne(field)),
  ];
  if (slots.length === 0) return [];
  const filters = [
    anyOf(...slots.map(({ name }) => where(`${name}.id`, '=', me))),
    ...unclosedIn(schema),
  ];
  const query: RowQuery = {
    filters,
    defaults: { ...titleProjection(schema), updatedAt: true },
    order: [{ field: 'updatedAt', order: 'desc' }],
  };
  const rows = await readRows(context, entity, query, { limit, offset: 0 });
  return rows.map((row) => ({
    entity_name: entity,
    id: row.id,
    title: titleOf(row, schema, context.language),
    updatedAt: row.updatedAt,
  }));
}

/** The company's own records that I answer for, the latest changed first. */
export async function myRecords(
  context: ReadContext,
  me: number,
  { limit }: Window,
): Promise<Row[]> {
  const isCompanys = await companyEntityTest(context.schemas);
  const all = (await context.schemas.entities()).filter(
    (entity) => isCompanys(entity) && entity.parent === undefined,
  );
  if (all.length > MOST_ENTITIES)
    context.note(
      forAgent(
        'left_out',
        `records covers the first ${MOST_ENTITIES} entities, and not ${listSome(all.slice(MOST_ENTITIES).map(({ name }) => name))}.`,
      ),
    );
  const found = await Promise.all(
    all.slice(0, MOST_ENTITIES).map(({ name }) => recordsIn(context, name, me, limit)),
  );
  return found
    .flat()
    .sort((a, b) => (textAt(b.updatedAt) ?? '').localeCompare(textAt(a.updatedAt) ?? ''))
    .slice(0, limit);
}
