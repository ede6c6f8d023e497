import { SuppaError } from '../../base/errors.js';
import { idOf, textAt, valueAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { toLine } from '../../base/text/html-text.js';
import { listSome } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { readRows, type RowQuery } from '../../core/read/read-rows.js';
import { isAbstractEntity } from '../../platform/entity-names.js';
import { where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';

/** An entity costs a request for its schema and one for its rows. */
export const MOST_ENTITIES = 20;

export const kindOf = (entity: string): 'task' | 'page' | 'record' =>
  entity === 'Tasks' ? 'task' : entity === 'Pages' ? 'page' : 'record';

/** The id that `fetch` takes. */
export const refOf = (entity: string, id: number): string => `${entity}:${id}`;

/** The company's own entities and its projects, as many as a call may read. */
export async function usualEntities(context: ReadContext): Promise<string[]> {
  const all = await context.schemas.entities();
  const threads = new Set(all.map(({ name }) => context.schemas.commentsName(name)));
  const names = all
    .filter(
      ({ name, isClientEntity, isTabularPart }) =>
        (isClientEntity || name === 'Projects') &&
        !isTabularPart &&
        !threads.has(name) &&
        !isAbstractEntity(name) &&
        !name.endsWith('CustomFields'),
    )
    .map(({ name }) => name);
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

/** Reads side by side. A source that fails makes a note, unless all do. */
export async function readSources<Item>(
  context: ReadContext,
  sources: [name: string, read: () => Promise<Item[]>][],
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
  if (failures[0] && failures.length === sources.length) throw failures[0];
  return found.flat();
}

export type Comment = { owner: number; title: string; text: string; row: Row };

/** The latest comments on live tasks. */
export async function taskComments(
  context: ReadContext,
  { filters = [], text }: Pick<RowQuery, 'filters' | 'text'>,
  limit: number,
): Promise<Comment[]> {
  const rows = await readRows(
    context,
    'TasksComments',
    {
      text,
      filters: [...filters, where('owner', 'is not null'), where('owner.deletedAt', 'is null')],
      order: [{ field: 'createdAt', order: 'desc' }],
      defaults: {
        content: true,
        createdAt: true,
        owner: { id: true, title: true },
        user: { id: true, fullName: true },
      },
      // Otherwise the filter could take a deleted task for one with no deletedAt.
      includeDeletedRelations: true,
    },
    { limit, offset: 0 },
  );
  return rows.map((row) => ({
    owner: idOf(row.owner) ?? 0,
    title: textAt(valueAt(row, 'owner'), 'title') ?? '',
    text: toLine(textAt(row, 'content') ?? ''),
    row,
  }));
}
