import type { JsonObject } from '../../base/json.js';
import { paging, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { readPage } from '../../core/read/paging.js';
import type { Block } from './blocks.js';
import { pageTarget, readBlocks } from './page-content.js';

function compact({ attachments, children, stored, ...block }: Block): JsonObject {
  return {
    ...block,
    ...(stored && { properties: stored }),
    ...(attachments.length > 0 && { attachments }),
    ...(children.length > 0 && { children: children.map(compact) }),
  };
}

export const getBlocks = defineOperation({
  name: 'get_blocks',
  summary: "Get a page's raw blocks in reading order, with their children.",
  toolset: 'docs',
  effect: 'read',
  example: { page_id: 1 },
  input: { page_id: recordId, ...paging(100) },
  async run(args, context) {
    await pageTarget(context, args.page_id);
    return readPage(context, args, async (window) =>
      (await readBlocks(context, args.page_id, window)).map(compact),
    );
  },
});
