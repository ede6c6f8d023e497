import { recordId } from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { draftOf, isSameGraph, readAutomation } from './stored-automation.js';

export const getAutomation = defineOperation({
  name: 'get_automation',
  summary:
    "Get an automation's draft as nodes and edges, in the shape that create and update take.",
  toolset: 'automations',
  effect: 'read',
  example: { automation_id: 1 },
  input: { automation_id: recordId },
  async run({ automation_id }, context) {
    const automation = await readAutomation(context, automation_id);
    const draft = draftOf(automation);
    return {
      ...automation.summary,
      unpublished_changes: !isSameGraph(automation.published, draft),
      ...draft,
    };
  },
});
