import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { idOf } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { recordId, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { withLink } from '../../core/read/links.js';
import { getRow } from '../../core/read/read-rows.js';
import { planCreate } from '../../core/write/plan-create.js';
import { insertDrafts } from './block-steps.js';
import { strayWarnings, withDescendants } from './blocks.js';
import { draftsOfMarkdown, markdownArgument } from './markdown-argument.js';
import { docArguments, docId } from './page-names.js';

const NO_ADDRESS =
  "No tool can link to this page until the tenant's profile has links.page. Ask the user for its address from their browser, or just name it.";

async function assertPlace(
  context: ReadContext,
  id: number,
  parentId: number | undefined,
): Promise<void> {
  await getRow(context, 'Docs', id, { defaults: {} });
  if (parentId === undefined) return;
  const { doc } = await getRow(context, 'Pages', parentId, { defaults: { doc: { id: true } } });
  if (idOf(doc) === id) return;
  throw new SuppaError(
    'conflict',
    `Page ${parentId} is not in doc ${id}.`,
    'get_doc shows its pages.',
  );
}

export const createPage = defineOperation({
  name: 'create_page',
  summary: 'Create a page in a doc, with its content as Markdown.',
  toolset: 'docs',
  effect: 'create',
  example: { doc_id: 1, title: 'Sample', markdown: '# Sample' },
  positional: ['doc_id', 'title'],
  input: {
    ...docArguments,
    title: shortText,
    parent_id: recordId.optional().describe('A page of the same doc'),
    description: z.string().optional(),
    icon: shortText.optional(),
    markdown: markdownArgument.optional(),
  },
  async plan({ doc, doc_id, parent_id, markdown, ...values }, context) {
    const { drafts, warnings } =
      markdown === undefined ? { drafts: [], warnings: [] } : await draftsOfMarkdown(markdown);
    const id = await docId(context, { doc, doc_id });
    await assertPlace(context, id, parent_id);
    const page = await planCreate(context, {
      entity: 'Pages',
      values: { ...values, doc: id, parent: parent_id },
    });
    return {
      ...page,
      warnings: [...(page.warnings ?? []), ...warnings, ...strayWarnings(withDescendants(drafts))],
      async *steps() {
        const row = yield* page.steps();
        const blocks = (yield* insertDrafts(row.id, drafts)).size;
        if (context.codecs.links.page === undefined) context.note(forAgent('hint', NO_ADDRESS));
        return { ...withLink(context, 'Pages', row), blocks };
      },
    };
  },
});
