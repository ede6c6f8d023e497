import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { withLink } from '../../core/read/links.js';
import { getRow } from '../../core/read/read-rows.js';
import { projectionArgument } from '../../platform/projection.js';
import { PAGE_DETAILS } from './doc-shapes.js';

export const getPage = defineOperation({
  name: 'get_page',
  summary: "Get a page's title and settings. read_page gives its content.",
  toolset: 'docs',
  effect: 'read',
  example: { page_id: 1 },
  input: { page_id: recordId, fields_json: projectionArgument },
  run: async ({ page_id, fields_json: fields }, context) =>
    withLink(
      context,
      'Pages',
      await getRow(context, 'Pages', page_id, { defaults: PAGE_DETAILS, fields }),
    ),
});
