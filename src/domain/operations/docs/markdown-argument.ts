import { invalidArgument } from '../../base/errors.js';
import type { Remark } from '../../base/notices.js';
import { Losses } from '../../base/text/losses.js';
import { someText } from '../../core/call/argument-types.js';
import { holdsMarker } from '../../core/trimming/long-values.js';
import type { Block, Draft } from './blocks.js';
import { numberWarnings } from './list-numbers.js';

export const MAX_MARKDOWN_CHARS = 1_000_000;

export const markdownArgument = someText
  .max(MAX_MARKDOWN_CHARS)
  .describe('CommonMark with tables and task lists');

export interface PageDraft {
  drafts: Draft[];
  /** What a page cannot hold of the Markdown. */
  warnings: Remark[];
}

/** The parser is loaded only for a call that needs it. */
export async function draftsOfMarkdown(
  markdown: string,
  readBlocksBefore?: () => Promise<Block[]>,
): Promise<PageDraft> {
  if (holdsMarker(markdown)) {
    throw invalidArgument('markdown is a marker for trimmed text.', 'Send the text itself.');
  }
  const losses = new Losses();
  const drafts = (await import('./markdown/markdown-to-blocks.js')).markdownToBlocks(
    markdown,
    losses,
  );
  // An appended list goes on counting from one that ends the page.
  const before = drafts[0]?.type === 'numberedList' ? await readBlocksBefore?.() : undefined;
  return { drafts, warnings: [...losses.notices(), ...numberWarnings(drafts, before ?? [])] };
}
