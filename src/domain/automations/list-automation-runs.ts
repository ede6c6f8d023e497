import { paging, recordId, shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { where } from '../query/filters.js';
import { readOrder } from '../query/order.js';
import { prepareFilters } from '../query/prepare-filters.js';
import { listRows } from '../query/read-rows.js';
import { runTable } from './runs.js';
import { readAutomation } from './stored-automation.js';

export const listAutomationRuns = defineOperation({
  name: 'list_automation_runs',
  summary: 'List the runs of an automation, newest first.',
  toolset: 'automations',
  effect: 'read',
  input: {
    automation_id: recordId,
    status: shortText.optional().describe('Such as failed'),
    ...paging(),
  },
  async run({ automation_id: id, status, ...window }, context) {
    const { schema, automation, summary } = await runTable(context);
    await readAutomation(context, id);
    const byStatus =
      status === undefined
        ? []
        : await prepareFilters(context, schema.name, [where('status', '=', status)]);
    const filters = [where(`${automation}.id`, '=', id), ...byStatus];
    return listRows(
      context,
      schema.name,
      { filters, defaults: summary, order: readOrder('createdAt:desc') },
      window,
    );
  },
});
