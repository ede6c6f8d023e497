import * as z from 'zod';
import { invalidArgument, SuppaError } from '../../base/errors.js';
import { quote } from '../../base/text/quote.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { holdsMarker } from '../../core/trimming/long-values.js';
import { draftsOfMarkdown, MAX_MARKDOWN_CHARS } from './markdown-argument.js';
import type { Written } from './markdown/plan-replace.js';
import { pageTarget, readBlocks } from './page-content.js';
import { pageArguments, pageId } from './page-names.js';

/** Tags, the addresses of links, and the marks of lists, callouts and code. */
const MARKUP = /(?<!\\)<[^<>\n]+>|\]\([^)\n]*\)|^[ >]*\d+\. |\[![A-Z]+\]|\[[ x]\]|^ *```.*|&\w+;/gm;

function replaced(markdown: string, passage: string, replacement: string, all = false): string {
  const at = markdown.indexOf(passage);
  if (at < 0) {
    throw new SuppaError(
      'not_found',
      `The page does not hold ${quote(passage)}. Nothing was written.`,
      'Copy the passage from read_page without with_ids, with its marks and backslashes.',
    );
  }
  if (!all && markdown.includes(passage, at + 1)) {
    throw new SuppaError(
      'ambiguous',
      `The page holds ${quote(passage)} more than once. Nothing was written.`,
      'Add the words around it to old_text and new_text, or give replace_all.',
    );
  }
  const marks = all
    ? [...markdown.matchAll(MARKUP)].map(
        ({ 0: text, index }) => [index, index + text.length] as const,
      )
    : [];
  const isMarkup = (index: number): boolean =>
    marks.some(([from, to]) => from <= index && index + passage.length <= to);
  const edited = markdown.replaceAll(passage, (text, index: number) =>
    isMarkup(index) ? text : replacement,
  );
  // A passage that is in no text, such as an address, is meant where it is.
  return edited === markdown ? markdown.replaceAll(passage, () => replacement) : edited;
}

export const editPage = defineOperation({
  name: 'edit_page',
  summary:
    'Replace one exact passage of a page, and leave the rest as it is. To add to its end, use write_page.',
  keywords: 'fix correct change sentence word typo doc document виправити речення документ',
  toolset: 'docs',
  effect: 'change',
  gate: 'confirm',
  positional: ['page_id', 'old_text', 'new_text'],
  example: { page_id: 1, old_text: '# Welcome', new_text: '# Hello' },
  input: {
    ...pageArguments,
    old_text: z.string().min(1).describe('As read_page shows it'),
    new_text: z.string().max(MAX_MARKDOWN_CHARS).default('').describe('Markdown; empty removes'),
    replace_all: z.boolean().optional(),
  },
  async plan({ old_text, new_text, replace_all, ...args }, context): Promise<Plan<Written>> {
    if (holdsMarker(new_text)) {
      throw invalidArgument('new_text is a marker for trimmed text.', 'Send the text itself.');
    }
    const page_id = await pageId(context, args);
    const target = await pageTarget(context, page_id);
    const blocks = await readBlocks(context, page_id);
    const { blocksToMarkdown } = await import('./markdown/blocks-to-markdown.js');
    const { planReplacement } = await import('./markdown/plan-replace.js');
    const edited = replaced(blocksToMarkdown(blocks, false), old_text, new_text, replace_all);
    const plan = planReplacement(context, target, blocks, await draftsOfMarkdown(edited));
    return {
      ...plan,
      // After half of the writes the passage may be gone, or there twice.
      resumable: false,
    };
  },
});
