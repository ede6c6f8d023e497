import { invalidArgument, SuppaError } from '../../base/errors.js';
import { recordId, recordIds } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Place } from '../../ports/records-api.js';
import { anchorArguments, anchorOf, placeOf } from './anchor.js';
import { moveStep, reparent } from './block-steps.js';
import { withDescendants } from './blocks.js';
import { pageTarget, positionIn, positionsOf, readBlocks } from './page-content.js';

function gatherAround(fixed: number, ids: number[]): { ids: number[]; place: Place }[] {
  const at = ids.indexOf(fixed);
  return [
    { ids: ids.slice(0, at), place: { before: fixed } },
    { ids: ids.slice(at + 1), place: { after: fixed } },
  ].filter((move) => move.ids.length > 0);
}

export const reorderBlocks = defineOperation({
  name: 'reorder_blocks',
  summary:
    'Move blocks, in the order given, next to another block. With no anchor they gather where the topmost of them is.',
  toolset: 'docs',
  effect: 'change',
  example: { page_id: 1, block_ids: '2', before_id: 1 },
  input: { page_id: recordId, block_ids: recordIds, ...anchorArguments },
  async plan(args, context) {
    const { page_id: pageId, block_ids: ids } = args;
    const place = placeOf(args);
    const twice = [...ids, ...(place ? [anchorOf(place)] : [])].find(
      (id, at, all) => all.indexOf(id) < at,
    );
    if (twice !== undefined)
      throw invalidArgument(
        `Block ${twice} is named twice.`,
        'Name each block, the anchor too, once.',
      );

    const target = await pageTarget(context, pageId);
    const positions = positionsOf(await readBlocks(context, pageId));
    const moved = ids.map((id) => positionIn(positions, id, pageId));
    const topmost = positions.find((position) => moved.includes(position))?.block.id ?? 0;
    const anchor = positionIn(positions, place ? anchorOf(place) : topmost, pageId);
    if (withDescendants(moved.flatMap(({ block }) => block.children)).includes(anchor.block)) {
      throw new SuppaError(
        'conflict',
        `Block ${anchor.block.id} is inside a block that would move.`,
        'Choose another anchor.',
      );
    }
    return {
      target,
      async *steps() {
        for (const { block, parent } of moved)
          if (parent !== anchor.parent) yield reparent(block.id, parent, anchor.parent);
        for (const move of place ? [{ ids, place }] : gatherAround(topmost, ids)) {
          yield moveStep(pageId, move.ids, move.place);
        }
        return { id: pageId, moved: ids };
      },
    };
  },
});
