import { invalidArgument } from '../../base/errors.js';
import { overwrite, someText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { deliverFile, type Delivered } from '../files/deliver-file.js';
import { heldFile } from '../files/given-file.js';
import { extensionOf } from '../tables/file-formats.js';
import { destinationOf, outputArguments } from '../tables/table-output.js';

const MOST_CHARACTERS = 200_000;
const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
const WHAT = 'Markdown as a Word document, such as a report, a memo or minutes';

export const exportDocument = defineOperation({
  name: 'export_document',
  summary: `Save ${WHAT}.`,
  whenShared: { summary: `Return ${WHAT}.`, changesMachine: false },
  toolset: 'files',
  effect: 'read',
  changesMachine: true,
  keywords: 'docx one-pager letter ворд довідка протокол',
  positional: ['output_path', 'markdown'],
  example: { output_path: 'status.docx', markdown: '# Status' },
  input: {
    output_path: outputArguments.output_path.meta({
      requiredWhereListed: true,
      description: 'Ending in .docx',
    }),
    file_name: outputArguments.file_name.describe('Ending in .docx'),
    markdown: someText.max(MOST_CHARACTERS).describe('CommonMark with tables'),
    overwrite,
  },
  async run({ markdown, ...args }, context): Promise<Delivered> {
    const to = destinationOf(context, args, 'document.docx');
    if (extensionOf(to.path ?? to.name) !== 'docx')
      throw invalidArgument('Only a Word document is written.', "End the file's name in .docx.");
    const html = (await import('./document-html.js')).documentHtml(markdown);
    const bytes = await context.documents.compose(html, context.signal);
    return deliverFile(context, to, {
      bytes: heldFile(to.name, bytes).read(),
      mimeType: DOCX,
      ifTooLarge: 'Shorten it, or use the suppa command.',
    });
  },
});
