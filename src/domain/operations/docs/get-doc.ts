import { idOf, type Json } from '../../base/json.js';
import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { getRow, readRows } from '../../core/read/read-rows.js';
import { where } from '../../platform/filters.js';
import { projectionArgument } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { DOC_SUMMARY } from './doc-shapes.js';

export type PageNode = { id: number; title: Json | undefined; pages?: PageNode[] };

/** A page whose parent is gone, or is its own descendant, stands at the top. */
function treeOf(rows: Row[]): PageNode[] {
  const placed = new Set<number>();
  const nodesOf = (row: Row): PageNode[] => {
    if (placed.has(row.id)) return [];
    placed.add(row.id);
    const pages = rows.filter(({ parent }) => idOf(parent) === row.id).flatMap(nodesOf);
    return [{ id: row.id, title: row.title, ...(pages.length > 0 && { pages }) }];
  };
  const ids = new Set(rows.map(({ id }) => id));
  return [...rows.filter(({ parent }) => !ids.has(idOf(parent) ?? 0)), ...rows].flatMap(nodesOf);
}

export const getDoc = defineOperation({
  name: 'get_doc',
  summary: 'Get a doc with the tree of its pages.',
  toolset: 'docs',
  effect: 'read',
  example: { doc_id: 1 },
  input: { doc_id: recordId, fields_json: projectionArgument },
  async run({ doc_id, fields_json: fields }, context) {
    const doc = await getRow(context, 'Docs', doc_id, { defaults: DOC_SUMMARY, fields });
    if (fields) return doc;
    const query = {
      filters: [where('doc.id', '=', doc_id)],
      defaults: { title: true, parent: { id: true } } as const,
    };
    return {
      ...doc,
      pages: treeOf(await readRows(context, 'Pages', query, { limit: Infinity, offset: 0 })),
    };
  },
});
