import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import { flag, paging } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { pageTarget, readBlocks } from './page-content.js';
import { pageArguments, pageId } from './page-names.js';

export const readPage = defineOperation({
  name: 'read_page',
  summary: 'Read a page as Markdown.',
  toolset: 'docs',
  effect: 'read',
  example: { page_id: 1 },
  positional: ['page_id'],
  input: {
    ...pageArguments,
    with_ids: flag('Mark each block with its id'),
    offset: paging().offset.describe('Where the last piece said to continue'),
  },
  async run({ with_ids, ...args }, context) {
    const page_id = await pageId(context, args);
    const [{ title }, blocks, { blocksToMarkdown }] = await Promise.all([
      pageTarget(context, page_id),
      readBlocks(context, page_id),
      import('./markdown/blocks-to-markdown.js'),
    ]);
    const markdown = blocksToMarkdown(blocks, with_ids);
    context.note(
      forAgent(
        'hint',
        `Page ${page_id} is titled ${quote(title)}${markdown === '' ? ', and is empty' : ''}.`,
      ),
    );
    return markdown;
  },
});
