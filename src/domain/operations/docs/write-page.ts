import * as z from 'zod';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { insertDrafts } from './block-steps.js';
import { strayWarnings, withDescendants } from './blocks.js';
import { draftsOfMarkdown, markdownArgument } from './markdown-argument.js';
import type { Written } from './markdown/plan-replace.js';
import { pageTarget, readBlocks } from './page-content.js';
import { pageArguments, pageId } from './page-names.js';

export const writePage = defineOperation({
  name: 'write_page',
  summary:
    'Append Markdown to a page, or replace its content. A replace writes only the blocks that differ; keep the (block:N) links from read_page.',
  toolset: 'docs',
  effect: 'change',
  gate: 'confirm',
  example: { page_id: 1, markdown: '# Welcome', mode: 'replace' },
  positional: ['page_id', 'markdown'],
  input: {
    ...pageArguments,
    markdown: markdownArgument,
    mode: z.enum(['append', 'replace']).default('append'),
  },
  async plan({ markdown, mode, ...args }, context): Promise<Plan<Written>> {
    const page_id = await pageId(context, args);
    if (mode === 'replace') {
      const page = await draftsOfMarkdown(markdown);
      return (await import('./markdown/plan-replace.js')).planReplace(context, page_id, page);
    }
    const { drafts, warnings } = await draftsOfMarkdown(markdown, () =>
      readBlocks(context, page_id),
    );
    const added = withDescendants(drafts);
    const counts = { added: added.length, changed: 0, moved: 0, removed: 0 };
    return {
      target: await pageTarget(context, page_id),
      warnings: [...warnings, ...strayWarnings(added)],
      async *steps() {
        yield* insertDrafts(page_id, drafts);
        return { id: page_id, ...counts };
      },
    };
  },
});
