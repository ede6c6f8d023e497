import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { shortText } from '../../core/call/argument-types.js';
import type { FileContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Shelf } from '../../ports/bookshelf.js';
import { pagePassages, shelfPassages, type Passage } from './passages.js';

async function passagesIn(
  context: FileContext,
  query: string,
  scope: 'pages' | Shelf,
  isOptional: boolean,
): Promise<Passage[]> {
  try {
    const passages = await (scope === 'pages'
      ? pagePassages(context, query)
      : shelfPassages(context, scope));
    if (passages || isOptional) return passages ?? [];
    throw new SuppaError(
      'invalid_setting',
      'SUPPA_DOCS_DIR is not set.',
      'Set it to a folder of Markdown files.',
    );
  } catch (error) {
    if (!isOptional || !(error instanceof SuppaError) || error.code === 'cancelled') throw error;
    context.note(
      forAgent('left_out', `The scope ${scope} was not searched. ${error.message} ${error.next}`),
    );
    return [];
  }
}

/** The manual uses the same everyday words, and would crowd out the company's own pages. */
const placeOf = ({ scope, archived }: Passage): number =>
  scope === 'manual' ? 2 : archived ? 1 : 0;

export const searchDocs = defineOperation({
  name: 'search_docs',
  summary:
    "Search the text of the tenant's pages, this server's manual and the user's own docs. Best matches first, with snippets.",
  toolset: 'docs',
  effect: 'read',
  example: { query: 'laptop', scope: 'pages' },
  input: {
    query: shortText,
    scope: z.enum(['all', 'pages', 'manual', 'local']).default('all'),
    limit: z.int().min(1).max(50).default(10),
  },
  async run({ query, scope, limit }, context) {
    const scopes = scope === 'all' ? (['pages', 'manual', 'local'] as const) : [scope];
    const [{ rank, snippet }, ...found] = await Promise.all([
      import('../../base/text/ranking.js'),
      ...scopes.map((one) => passagesIn(context, query, one, scope === 'all')),
    ]);
    const hits = rank(query, found.flat()).sort((a, b) => placeOf(a) - placeOf(b));
    if (hits.length === 0)
      context.note(forAgent('empty', `None of ${found.flat().length} passages has these words.`));
    if (hits.length > limit)
      context.note(
        forAgent('more_rows', `${hits.length - limit} weaker matches remain: raise limit.`),
      );
    return hits
      .slice(0, limit)
      .map(({ text, ...passage }) => ({ ...passage, snippet: snippet(query, text) }));
  },
});
