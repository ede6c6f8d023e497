import { SuppaError } from '../../base/errors.js';
import { idOf, objectOr, textAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { toLine } from '../../base/text/html-text.js';
import { listSome } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { companyEntityTest } from '../../core/read/company-entities.js';
import { hiddenFromKey } from '../../core/read/explain-empty.js';
import { readRows, type RowQuery } from '../../core/read/read-rows.js';
import { titleOf, titleProjection } from '../../core/read/titles.js';
import { where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';

/** An entity costs a request for its schema and one for its rows. */
export const MOST_ENTITIES = 20;

export const kindOf = (entity: string): 'task' | 'page' | 'record' =>
  entity === 'Tasks' ? 'task' : entity === 'Pages' ? 'page' : 'record';

/** The id that `fetch` takes. */
export const refOf = (entity: string, id: number): string => `${entity}:${id}`;

/** The company's own entities and its projects. */
export async function ownEntities({ schemas }: ReadContext): Promise<string[]> {
  const isCompanys = await companyEntityTest(schemas);
  return (await schemas.entities())
    .filter((entity) => (isCompanys(entity) || entity.name === 'Projects') && !entity.isTabularPart)
    .map(({ name }) => name);
}

/** As many of those as a search may read. */
export async function usualEntities(context: ReadContext): Promise<string[]> {
  const names = await ownEntities(context);
  const rest = names.slice(MOST_ENTITIES);
  if (rest.length > 0)
    context.note(
      forAgent(
        'left_out',
        `${rest.length} entities were not searched: ${listSome(rest)}. Name up to ${MOST_ENTITIES} in entity_names.`,
      ),
    );
  return names.slice(0, MOST_ENTITIES);
}

/** Reads side by side. A source that fails makes a note, unless all do and the answer has no other. */
export async function readSources<Item>(
  context: ReadContext,
  sources: [name: string, read: () => Promise<Item[]>][],
  areExtra = false,
): Promise<Item[]> {
  const failures: SuppaError[] = [];
  const found = await Promise.all(
    sources.map(([name, read]) =>
      read().catch((error: unknown) => {
        if (!(error instanceof SuppaError) || error.code === 'cancelled') throw error;
        failures.push(error);
        context.note(forAgent('left_out', `Not searched: ${name}. ${error.message}`));
        if (error.code !== 'refused_by_policy') context.markIncomplete();
        return [];
      }),
    ),
  );
  if (!areExtra && failures[0] && failures.length === sources.length) throw failures[0];
  return found.flat();
}

/** An integrator key is shown no task, which would pass for there being none. */
export async function visibleToKey(context: ReadContext, entities: string[]): Promise<string[]> {
  const reasons = await Promise.all(entities.map((entity) => hiddenFromKey(context, entity)));
  for (const reason of reasons)
    if (reason) context.note(forAgent('left_out', `Not searched. ${reason}`));
  return entities.filter((_entity, at) => reasons[at] === undefined);
}

export type Comment = { entity: string; owner: number; title: string; text: string; row: Row };

/** The latest comments on an entity's live records. None, if it takes no comments. */
export async function commentsOn(
  context: ReadContext,
  entity: string,
  { filters = [], text }: Pick<RowQuery, 'filters' | 'text'>,
  limit: number,
): Promise<Comment[]> {
  const schema = await context.schemas.of(entity);
  if (!schema.options.comments && entity !== 'Tasks') return [];
  const rows = await readRows(
    context,
    context.schemas.commentsName(entity),
    {
      text,
      filters: [...filters, where('owner', 'is not null'), where('owner.deletedAt', 'is null')],
      order: [{ field: 'createdAt', order: 'desc' }],
      defaults: {
        content: true,
        createdAt: true,
        owner: { id: true, ...titleProjection(schema) },
        user: { id: true, fullName: true },
      },
      // Otherwise the filter could take a deleted record for one with no deletedAt.
      includeDeletedRelations: true,
    },
    { limit, offset: 0 },
  );
  return rows.map((row) => {
    const owner = idOf(row.owner) ?? 0;
    const title = titleOf(objectOr(row.owner), schema, context.language) ?? refOf(entity, owner);
    return { entity, owner, title, text: toLine(textAt(row, 'content') ?? ''), row };
  });
}

/** Reads the comments of several entities side by side. */
export function fromThreads<Item>(
  context: ReadContext,
  entities: string[],
  read: (entity: string) => Promise<Item[]>,
  areExtra = true,
): Promise<Item[]> {
  const sources = entities.map((entity): [string, () => Promise<Item[]>] => [
    `comments on ${entity}`,
    () => read(entity),
  ]);
  return readSources(context, sources, areExtra);
}
