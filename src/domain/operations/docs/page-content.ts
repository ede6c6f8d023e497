import { SuppaError } from '../../base/errors.js';
import { idOf } from '../../base/json.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import type { Target } from '../../core/call/plan.js';
import { getRow, readRows } from '../../core/read/read-rows.js';
import { inLanguage } from '../../core/read/titles.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { where } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { Arrangement, Query, Window } from '../../ports/records-api.js';
import { blockShape, blocksOf, MAX_DEPTH, type Block } from './blocks.js';

const FIELDS: Projection = {
  type: true,
  properties: true,
  format: true,
  attachments: { id: true, fileName: true },
  deletedAt: true,
  children: `#expand_tree(${MAX_DEPTH})`,
};

export const onPage = (id: number): Arrangement => ({ field: 'page', id });

/** In a call that writes, the page is its own from here on. */
export async function pageTarget(
  context: PlanContext,
  id: number,
): Promise<Target & { id: number }> {
  await context.claim('Pages', [id]);
  const page = await getRow(context, 'Pages', id, { defaults: { title: true } });
  return { entity: 'Pages', id, title: inLanguage(page.title, context.language) ?? null };
}

export const topLevelOf = (pageId: number): Query => ({
  filters: [where('page.id', '=', pageId), where('parent', '=', null)],
  arranged: onPage(pageId),
  includeDeletedRelations: true,
  fields: FIELDS,
});

/** The top-level blocks in reading order, each with its descendants. All of them by default. */
export async function readBlocks(
  context: ReadContext,
  pageId: number,
  window: Window = { limit: Infinity, offset: 0 },
): Promise<Block[]> {
  const query = { ...topLevelOf(pageId), defaults: {}, verbatim: false };
  return blocksOf(await readRows(context, BLOCKS, query, window));
}

export interface Position {
  block: Block;
  parent: number | null;
  siblings: number[];
}

export function positionsOf(blocks: Block[], parent: number | null = null): Position[] {
  const siblings = blocks.map(({ id }) => id);
  return blocks.flatMap((block) => [
    { block, parent, siblings },
    ...positionsOf(block.children, block.id),
  ]);
}

export function positionIn(positions: Position[], id: number, pageId: number): Position {
  const position = positions.find(({ block }) => block.id === id);
  if (position) return position;
  throw new SuppaError(
    'not_found',
    `Block ${id} is not on page ${pageId}. Nothing was written.`,
    'read_page with with_ids=true shows the ids of its blocks.',
  );
}

/** A block with its descendants, read once its page is the call's own. */
export async function readBlock(
  context: PlanContext,
  id: number,
): Promise<{ block: Block; pageId: number | undefined }> {
  const pageId = idOf(
    (await getRow(context, BLOCKS, id, { defaults: { page: { id: true } } })).page,
  );
  await (pageId === undefined ? context.claim(BLOCKS, [id]) : context.claim('Pages', [pageId]));
  const row = await getRow(context, BLOCKS, id, { defaults: {}, fields: FIELDS, verbatim: false });
  return { block: blockShape.parse(row), pageId };
}
