import { idOf, omitKeys } from '../../base/json.js';
import type { ReadContext } from '../call/call-context.js';
import { rowsById } from '../read/read-rows.js';
import { undeletable, unrestorable, type Obstacle } from '../write/rules/entity-rules.js';
import { whyNameTaken } from '../write/rules/form-rules.js';
import type { PageMoves } from '../write/rules/page-rules.js';
import type { Rows } from './hierarchy.js';
import type { Reversal } from './reversal.js';
import type { Conflict, Reversion } from './revert-values.js';

type Sifted<Item> = { kept: Item[]; conflicts: Conflict[] };

/** The rows without those that the tenant is known to refuse. */
async function sift<Found extends Obstacle>(
  groups: Rows[],
  obstaclesIn: (rows: Rows) => Promise<Found[]>,
  isConflict: (obstacle: Found) => boolean = () => true,
): Promise<Sifted<Rows>> {
  const sifted: Sifted<Rows> = { kept: [], conflicts: [] };
  for (const { entity, ids } of groups) {
    const obstacles = await obstaclesIn({ entity, ids });
    const free = ids.filter((id) => !obstacles.some((one) => one.id === id));
    if (free.length > 0) sifted.kept.push({ entity, ids: free });
    sifted.conflicts.push(
      ...obstacles.filter(isConflict).map(({ id, reason }) => ({ entity, id, reason })),
    );
  }
  return sifted;
}

async function siftNames(
  context: ReadContext,
  reversions: Reversion[],
): Promise<Sifted<Reversion>> {
  const sifted: Sifted<Reversion> = { kept: [], conflicts: [] };
  for (const one of reversions) {
    const { entity, id } = one;
    const reason =
      entity === 'Forms' ? await whyNameTaken(context, one.values.name, id) : undefined;
    const left = reason === undefined ? [] : ['name'];
    const values = omitKeys(one.values, left);
    if (Object.keys(values).length > 0)
      sifted.kept.push({ ...one, values, before: omitKeys(one.before, left) });
    if (reason !== undefined) sifted.conflicts.push({ entity, id, field: 'name', reason });
  }
  return sifted;
}

/** Pages come back, and go back to their docs, before any is deleted. */
async function pageMoves(context: ReadContext, { restore, revert }: Reversal): Promise<PageMoves> {
  const ids = restore.flatMap((rows) => (rows.entity === 'Pages' ? rows.ids : []));
  const query = {
    defaults: { doc: { id: true } },
    deletedScope: 'deleted',
    includeDeletedRelations: true,
  } as const;
  const restored = [...(await rowsById(context, 'Pages', ids, query)).values()];
  const moved = revert.filter(({ entity, values }) => entity === 'Pages' && 'doc' in values);
  return new Map([
    ...restored.map(({ id, doc }) => [id, idOf(doc)] as const),
    ...moved.map(({ id, values }) => [id, idOf(values.doc)] as const),
  ]);
}

/** Turns each write that the tenant would refuse into a conflict, so that undo never stops halfway at one. */
export async function withoutObstacles(
  context: ReadContext,
  reversal: Reversal,
): Promise<Reversal> {
  const docsGoing = reversal.remove.find(({ entity }) => entity === 'Docs')?.ids ?? [];
  const [restore, revert, remove] = await Promise.all([
    sift(reversal.restore, ({ entity, ids }) => unrestorable(context, entity, ids)),
    siftNames(context, reversal.revert),
    // A last page is out of sight once its doc is.
    sift(
      reversal.remove,
      async ({ entity, ids }) =>
        undeletable(
          context,
          entity,
          ids,
          entity === 'Pages' ? await pageMoves(context, reversal) : undefined,
        ),
      ({ docId }) => !docsGoing.includes(docId),
    ),
  ]);
  return {
    ...reversal,
    restore: restore.kept,
    revert: revert.kept,
    remove: remove.kept,
    conflicts: [reversal, restore, revert, remove].flatMap(({ conflicts }) => conflicts),
  };
}
