import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { blocksArgument } from './block-input.js';
import { planInsert } from './plan-insert.js';

export const createBlocks = defineOperation({
  name: 'create_blocks',
  summary:
    'Add raw blocks at the end of a page. Types: text, head1-3, bulletList, numberedList, checkList, quote, callout, toggle, divider, code, table, embed.',
  toolset: 'docs',
  effect: 'create',
  example: { page_id: 1, blocks_json: '[{"type":"text","title":"Sample"}]' },
  input: { page_id: recordId, blocks_json: blocksArgument },
  plan: ({ page_id, blocks_json }, context) => planInsert(context, page_id, blocks_json),
});
