import { recordId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { projectionArgument } from '../query/projection.js';
import { getRow } from '../query/read-rows.js';
import { PAGE_DETAILS } from './doc-shapes.js';

export const getPage = defineOperation({
  name: 'get_page',
  summary: "Get a page's title and settings. read_page gives its content.",
  toolset: 'docs',
  effect: 'read',
  input: { page_id: recordId, fields_json: projectionArgument },
  run: ({ page_id, fields_json: fields }, context) =>
    getRow(context, 'Pages', page_id, { defaults: PAGE_DETAILS, fields }),
});
