import { inBatches, ROWS_AT_ONCE } from '../batches.js';
import type { JsonObject } from '../json.js';
import type { Step, Steps } from '../operation/plan.js';
import type { Place } from '../ports/records-api.js';
import { commonPairs, gapsAround } from './align.js';
import type { Draft } from './blocks.js';
import { BLOCKS } from './blocks.js';
import { onPage } from './page-content.js';

const reference = (id: number | null): JsonObject | null => (id === null ? null : { id });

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
    for (const batch of inBatches(
      level.filter(({ draft }) => !ids.has(draft)),
      ROWS_AT_ONCE,
    )) {
      const rows = batch.map(({ draft: { type, properties, format }, parent: holder }) => ({
        page: { id: pageId },
        parent: reference(holder),
        externalId: crypto.randomUUID(),
        type,
        properties,
        format: { block_color: 'default', ...format },
      }));
      const created = yield { kind: 'insert', entity: BLOCKS, rows, returning: {} };
      batch.forEach(({ draft }, at) => ids.set(draft, created[at]?.id ?? 0));
    }
    level = level.flatMap(({ draft }) =>
      draft.children.map((child) => ({ draft: child, parent: ids.get(draft) ?? null })),
    );
  }
  return ids;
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

/** The fewest runs to move so that the ids of `wanted` stand in that order. */
export function movesBetween(
  current: number[],
  wanted: number[],
): { ids: number[]; place: Place }[] {
  const pairs = commonPairs(current, wanted);
  const firstStaying = wanted[pairs[0]?.[1] ?? -1];
  if (firstStaying === undefined) return [];
  return gapsAround(pairs, current.length, wanted.length).flatMap(([, indexes]) => {
    const ids = indexes.flatMap((at) => wanted[at] ?? []);
    const after = wanted[(indexes[0] ?? 0) - 1];
    return ids.length === 0
      ? []
      : [{ ids, place: after === undefined ? { before: firstStaying } : { after } }];
  });
}
