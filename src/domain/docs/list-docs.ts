import { paging, shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { readOrder } from '../query/order.js';
import { projectionArgument } from '../query/projection.js';
import { listRows } from '../query/read-rows.js';
import { DOC_SUMMARY } from './doc-shapes.js';

export const listDocs = defineOperation({
  name: 'list_docs',
  summary: 'List docs: the collections that pages belong to.',
  toolset: 'docs',
  effect: 'read',
  input: { search: shortText.optional(), fields_json: projectionArgument, ...paging() },
  run: (args, context) =>
    listRows(
      context,
      'Docs',
      {
        text: args.search,
        order: readOrder('createdAt:desc'),
        defaults: DOC_SUMMARY,
        fields: args.fields_json,
      },
      args,
    ),
});
