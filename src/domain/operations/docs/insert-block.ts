import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { anchorArguments, placeOf } from './anchor.js';
import { blocksArgument } from './block-input.js';
import { planInsert } from './plan-insert.js';

export const insertBlock = defineOperation({
  name: 'insert_block',
  summary: 'Add raw blocks after or before a block of a page.',
  toolset: 'docs',
  effect: 'create',
  example: { page_id: 1, blocks_json: '[{"type":"text","title":"Sample"}]', after_id: 1 },
  input: { page_id: recordId, blocks_json: blocksArgument, ...anchorArguments },
  plan: (args, context) => planInsert(context, args.page_id, args.blocks_json, placeOf(args)),
});
