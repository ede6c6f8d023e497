import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { automationTarget, readAutomation, writeAutomation } from './stored-automation.js';

export const unpublishAutomation = defineOperation({
  name: 'unpublish_automation',
  summary: 'Stop an automation from running. Its draft stays.',
  toolset: 'automations',
  effect: 'change',
  gate: 'confirm',
  example: { automation_id: 1 },
  input: { automation_id: recordId },
  async plan({ automation_id }, context) {
    const automation = await readAutomation(context, automation_id);
    const values = context.codecs.automations.row({ active: false }, automation);
    return {
      target: automationTarget(automation),
      steps: () => writeAutomation(context, automation, values, ({ summary }) => !summary.active),
    };
  },
});
