import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { idOf } from '../../base/json.js';
import { recordId, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { getRow } from '../../core/read/read-rows.js';
import { planCreate } from '../../core/write/plan-create.js';
import { insertDrafts } from './block-steps.js';
import { strayWarnings, withDescendants } from './blocks.js';
import { draftsOfMarkdown, markdownArgument } from './markdown-argument.js';

async function assertPlace(
  context: ReadContext,
  docId: number,
  parentId: number | undefined,
): Promise<void> {
  await getRow(context, 'Docs', docId, { defaults: {} });
  if (parentId === undefined) return;
  const { doc } = await getRow(context, 'Pages', parentId, { defaults: { doc: { id: true } } });
  if (idOf(doc) === docId) return;
  throw new SuppaError(
    'conflict',
    `Page ${parentId} is not in doc ${docId}.`,
    'get_doc shows its pages.',
  );
}

export const createPage = defineOperation({
  name: 'create_page',
  summary: 'Create a page in a doc, with its content as Markdown.',
  toolset: 'docs',
  effect: 'create',
  example: { doc_id: 1, title: 'Sample', markdown: '# Sample' },
  input: {
    doc_id: recordId,
    title: shortText,
    parent_id: recordId.optional().describe('A page of the same doc'),
    description: z.string().optional(),
    icon: shortText.optional(),
    markdown: markdownArgument.optional(),
  },
  async plan({ doc_id, parent_id, markdown, ...values }, context) {
    const { drafts, warnings } =
      markdown === undefined ? { drafts: [], warnings: [] } : await draftsOfMarkdown(markdown);
    await assertPlace(context, doc_id, parent_id);
    const page = await planCreate(context, {
      entity: 'Pages',
      values: { ...values, doc: doc_id, parent: parent_id },
    });
    return {
      ...page,
      warnings: [...(page.warnings ?? []), ...warnings, ...strayWarnings(withDescendants(drafts))],
      async *steps() {
        const row = yield* page.steps();
        return { ...row, blocks: (yield* insertDrafts(row.id, drafts)).size };
      },
    };
  },
});
