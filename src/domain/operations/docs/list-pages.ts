import { paging, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { getRow, listRows } from '../../core/read/read-rows.js';
import { where } from '../../platform/filters.js';
import { projectionArgument } from '../../platform/projection.js';
import { PAGE_SUMMARY } from './doc-shapes.js';

export const listPages = defineOperation({
  name: 'list_pages',
  summary: 'List the pages of a doc.',
  toolset: 'docs',
  effect: 'read',
  example: { doc_id: 1 },
  input: { doc_id: recordId, fields_json: projectionArgument, ...paging(50) },
  async run(args, context) {
    await getRow(context, 'Docs', args.doc_id, { defaults: {} });
    const filters = [where('doc.id', '=', args.doc_id)];
    return listRows(
      context,
      'Pages',
      { filters, defaults: PAGE_SUMMARY, fields: args.fields_json },
      args,
    );
  },
});
