import { localPath } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import {
  TEMPLATE_KEYWORDS,
  TEMPLATE_SYNTAX,
  templateInput,
} from './templates/template-arguments.js';

export const fillTemplate = defineOperation({
  name: 'fill_template',
  summary: `Make a Word or Excel document for each record from a template. ${TEMPLATE_SYNTAX} attach_filled_template attaches it too.`,
  keywords: TEMPLATE_KEYWORDS,
  toolset: 'files',
  effect: 'read',
  changesMachine: true,
  whenShared: {
    summary: `Make a Word or Excel document for each record from an attached template, and return it. ${TEMPLATE_SYNTAX}`,
    changesMachine: false,
  },
  example: { template: 'invoice.docx', entity_name: 'Deals', record_ids: '1,2' },
  input: {
    ...templateInput,
    output_path: localPath.optional().describe('A folder, file or .zip; Downloads by default'),
  },
  run: async (args, context) =>
    (await import('./templates/save-documents.js')).saveDocuments(context, args),
});
