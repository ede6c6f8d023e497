import * as z from 'zod';
import { localPath, recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { tableArguments } from '../tables/table-arguments.js';

export const readFile = defineOperation({
  name: 'read_file',
  summary:
    'Read an attachment or a file as Markdown: PDF, Word, Excel, slides, CSV, text or a picture.',
  keywords:
    'open document contract scan photo docx xlsx pptx content says прочитати відкрити документ договір вкладення скан фото зміст',
  toolset: 'files',
  effect: 'read',
  positional: ['file_id'],
  example: { file_id: 2 },
  input: {
    file_id: recordId.optional(),
    file_path: localPath.optional(),
    pages: shortText.optional().describe('Such as 2-5'),
    sheet: shortText.optional(),
    find: shortText.optional().describe('Only the passages that hold this'),
    encoding: tableArguments.encoding,
    offset: z.int().min(0).default(0),
  },
  run: async (args, context) =>
    (await (await import('./document-markdown.js')).documentMarkdown(context, args)).markdown,
});
