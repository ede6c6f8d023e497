import { paging, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { listRows } from '../../core/read/read-rows.js';
import { readOrder } from '../../platform/order.js';
import { projectionArgument } from '../../platform/projection.js';
import { DOC_SUMMARY } from './doc-shapes.js';

export const listDocs = defineOperation({
  name: 'list_docs',
  summary: 'List docs: the collections that pages belong to.',
  toolset: 'docs',
  effect: 'read',
  example: {},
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
