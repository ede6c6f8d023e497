import { recordId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { assertUnderstood, graphDifferences } from './graph.js';
import { readAutomation, summaryOf } from './stored-automation.js';

export const getAutomation = defineOperation({
  name: 'get_automation',
  summary:
    "Get an automation's draft as nodes and edges, in the shape that create and update take.",
  toolset: 'automations',
  effect: 'read',
  input: { automation_id: recordId },
  async run({ automation_id }, context) {
    const { table, row, draft, published } = await readAutomation(context, automation_id);
    assertUnderstood(row[table.graph]);
    const unpublished_changes =
      table.published === undefined ? undefined : graphDifferences(published, draft).length > 0;
    return { ...summaryOf(table, row), unpublished_changes, ...draft };
  },
});
