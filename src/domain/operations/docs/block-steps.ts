import { inBatches, inRequests, ROWS_AT_ONCE } from '../../base/batches.js';
import { SuppaError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import type { Step, Steps } from '../../core/call/plan.js';
import { BLOCKS } from '../../platform/entity-names.js';
import type { Place, Row } from '../../ports/records-api.js';
import { storedProperties, type Block, type Draft } from './blocks.js';
import { onPage } from './page-content.js';

const reference = (id: number | null): JsonObject | null => (id === null ? null : { id });

function blockRow(
  pageId: number,
  parent: number | null,
  { type, properties, format }: Draft,
): JsonObject {
  return {
    page: { id: pageId },
    parent: reference(parent),
    externalId: crypto.randomUUID(),
    type,
    properties,
    format: { block_color: '', ...format },
  };
}

/** By our own key, since a reply need not list the rows in the order that they were sent. */
function idGivenTo({ externalId }: JsonObject, created: Row[]): number {
  const row = created.find((made) => made.externalId === externalId);
  if (row) return row.id;
  throw new SuppaError(
    'bad_reply',
    'The tenant made the blocks, but its reply does not say which is which.',
    'Run `suppa verify-tenant`.',
  );
}

/**
 * Inserts the drafts that have no id yet, one level of the tree at a time, and gives every id.
 * `parent` holds the top level.
 */
export async function* insertDrafts(
  pageId: number,
  drafts: Draft[],
  parent: number | null = null,
  known = new Map<Draft, number>(),
): Steps<Map<Draft, number>> {
  const ids = new Map(known);
  let level = drafts.map((draft) => ({ draft, parent }));
  while (level.length > 0) {
    const fresh = level
      .filter(({ draft }) => !ids.has(draft))
      .map(({ draft, parent: holder }) => ({ draft, row: blockRow(pageId, holder, draft) }));
    for (const batch of inRequests(fresh, ({ row }) => row)) {
      const rows = batch.map(({ row }) => row);
      const created = yield {
        kind: 'insert',
        entity: BLOCKS,
        rows,
        returning: { externalId: true },
      };
      for (const { draft, row } of batch) ids.set(draft, idGivenTo(row, created));
    }
    level = level.flatMap(({ draft }) =>
      draft.children.map((child) => ({ draft: child, parent: ids.get(draft) ?? null })),
    );
  }
  return ids;
}

export async function* removeSteps(blocks: Block[], pageId: number | undefined): Steps<void> {
  const place = pageId !== undefined && { within: onPage(pageId) };
  for (const some of inBatches(blocks, ROWS_AT_ONCE)) {
    const before = some.map((block) => ({ type: block.type, properties: storedProperties(block) }));
    yield { kind: 'remove', entity: BLOCKS, ids: some.map(({ id }) => id), before, ...place };
  }
}

export function reparent(id: number, from: number | null, to: number | null): Step {
  return {
    kind: 'update',
    entity: BLOCKS,
    id,
    values: { parent: reference(to) },
    before: { parent: reference(from) },
  };
}

export function moveStep(pageId: number, ids: number[], place: Place): Step {
  return { kind: 'move', entity: BLOCKS, ids, place, within: onPage(pageId) };
}
