import { Losses } from '../../base/text/losses.js';
import type { PlanContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import type { Place } from '../../ports/records-api.js';
import { anchorOf } from './anchor.js';
import { draftsOfInput, type BlockInput } from './block-input.js';
import { insertDrafts, moveStep } from './block-steps.js';
import { pageTarget, positionIn, positionsOf, readBlocks } from './page-content.js';

/** At the end of the page, or beside an anchor and at its level. */
export async function planInsert(
  context: PlanContext,
  pageId: number,
  blocks: BlockInput[],
  place?: Place,
): Promise<Plan<{ id: number; type: string }[]>> {
  const losses = new Losses();
  const drafts = await draftsOfInput(blocks, losses);
  const target = await pageTarget(context, pageId);
  const anchor =
    place && positionIn(positionsOf(await readBlocks(context, pageId)), anchorOf(place), pageId);
  return {
    target,
    warnings: losses.notices(),
    async *steps() {
      const made = yield* insertDrafts(pageId, drafts, anchor?.parent);
      const rows = drafts.map((draft) => ({ id: made.get(draft) ?? 0, type: draft.type }));
      const ids = rows.map(({ id }) => id);
      if (anchor) yield moveStep(pageId, ids, place);
      return rows;
    },
  };
}
