import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import { flag, paging, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { pageTarget, readBlocks } from './page-content.js';

export const readPage = defineOperation({
  name: 'read_page',
  summary: 'Read a page as Markdown, which write_page takes back.',
  toolset: 'docs',
  effect: 'read',
  example: { page_id: 1 },
  input: {
    page_id: recordId,
    with_ids: flag('Mark each block with its id'),
    offset: paging().offset.describe('Where the last piece said to continue'),
  },
  async run({ page_id, with_ids }, context) {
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
