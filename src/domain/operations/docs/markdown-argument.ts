import { invalidArgument } from '../../base/errors.js';
import { someText } from '../../core/operation/argument-types.js';
import { holdsMarker } from '../../core/trimming/long-values.js';
import type { Draft } from './blocks.js';

export const MAX_MARKDOWN_CHARS = 1_000_000;

export const markdownArgument = someText
  .max(MAX_MARKDOWN_CHARS)
  .describe('CommonMark with tables and task lists');

/** The parser is loaded only for a call that needs it. */
export async function draftsOfMarkdown(markdown: string): Promise<Draft[]> {
  if (holdsMarker(markdown)) {
    throw invalidArgument('markdown is a marker for trimmed text.', 'Send the text itself.');
  }
  return (await import('./markdown/markdown-to-blocks.js')).markdownToBlocks(markdown);
}
