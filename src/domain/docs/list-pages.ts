import { paging, recordId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { where } from '../query/filters.js';
import { projectionArgument } from '../query/projection.js';
import { getRow, listRows } from '../query/read-rows.js';
import { PAGE_SUMMARY } from './doc-shapes.js';

export const listPages = defineOperation({
  name: 'list_pages',
  summary: 'List the pages of a doc.',
  toolset: 'docs',
  effect: 'read',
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
