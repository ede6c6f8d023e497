import { pageOf } from '../operation/answer.js';
import { paging, shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { listRows } from '../query/read-rows.js';
import { automationTable } from './find-tables.js';
import { summaryFields, summaryOf } from './stored-automation.js';

export const listAutomations = defineOperation({
  name: 'list_automations',
  summary: 'List automations, and whether each is active.',
  toolset: 'automations',
  effect: 'read',
  input: { search: shortText.optional(), ...paging() },
  async run(args, context) {
    const table = await automationTable(context);
    const page = await listRows(
      context,
      table.schema.name,
      { text: args.search, defaults: summaryFields(table) },
      args,
    );
    return pageOf(
      page.rows.map((row) => summaryOf(table, row)),
      page.offset,
      page.more,
    );
  },
});
