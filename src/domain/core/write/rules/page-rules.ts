import { inBatches, ROWS_AT_ONCE } from '../../../base/batches.js';
import { idOf, idsIn, textAt } from '../../../base/json.js';
import { where } from '../../../platform/filters.js';
import type { DeletedScope, Query, Row } from '../../../ports/records-api.js';
import type { ReadContext } from '../../call/call-context.js';
import { rowsById, scanRows } from '../../read/read-rows.js';

export const deletionTime = (row: Row | undefined): number =>
  Date.parse(textAt(row, 'deletedAt') ?? '');

async function pagesByDoc(
  context: ReadContext,
  docIds: number[],
  deletedScope: DeletedScope,
): Promise<Map<number, Row[]>> {
  const byDoc = new Map(docIds.map((id): [number, Row[]] => [id, []]));
  for (const some of inBatches([...byDoc.keys()], ROWS_AT_ONCE)) {
    const query: Query = {
      filters: [where('doc.id', 'in', some)],
      fields: { doc: { id: true } },
      deletedScope,
      includeDeletedRelations: true,
    };
    for await (const pages of scanRows(context, 'Pages', query))
      for (const page of pages) byDoc.get(idOf(page.doc) ?? 0)?.push(page);
  }
  return byDoc;
}

/** By page, the doc that it will be in by the time of a deletion, where that is not so now. */
export type PageMoves = Map<number, number | undefined>;

/** The platform never lets a doc lose its last page, so one of these stays in each doc that they fill. */
export async function lastPagesAmong(
  context: ReadContext,
  ids: number[],
  moves: PageMoves = new Map(),
): Promise<{ id: number; docId: number }[]> {
  const going = await rowsById(context, 'Pages', ids, {
    defaults: { doc: { id: true } },
    includeDeletedRelations: true,
  });
  const docIds = [...going.values()].flatMap(
    ({ id, doc }) => (moves.has(id) ? moves.get(id) : idOf(doc)) ?? [],
  );
  return [...(await pagesByDoc(context, docIds, 'active'))].flatMap(([docId, rows]) => {
    const arriving = [...moves].flatMap(([id, doc]) => (doc === docId ? id : []));
    const pages = [...idsIn(rows).filter((id) => !moves.has(id)), ...arriving];
    return pages[0] && pages.every((id) => going.has(id)) ? [{ id: pages[0], docId }] : [];
  });
}

/**
 * The pages that a tenant deleted along with these deleted docs. No request can take a doc's last
 * page, so a doc with none lost the latest ones that way.
 */
export async function pagesDeletedWith(context: ReadContext, docIds: number[]): Promise<number[]> {
  const live = await pagesByDoc(context, docIds, 'active');
  const emptied = docIds.filter((id) => live.get(id)?.length === 0);
  const docs = await rowsById(context, 'Docs', emptied, { defaults: {}, deletedScope: 'deleted' });
  return [...(await pagesByDoc(context, [...docs.keys()], 'deleted'))].flatMap(([docId, pages]) => {
    const since = Math.min(deletionTime(docs.get(docId)), Math.max(...pages.map(deletionTime)));
    return pages.filter((page) => deletionTime(page) >= since).map(({ id }) => id);
  });
}
