import { recordId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { activeColumnOf, readAutomation, writeAutomation } from './stored-automation.js';

export const unpublishAutomation = defineOperation({
  name: 'unpublish_automation',
  summary: 'Stop an automation from running. Its draft stays.',
  toolset: 'automations',
  effect: 'change',
  gate: 'confirm',
  input: { automation_id: recordId },
  async plan({ automation_id }, context) {
    const automation = await readAutomation(context, automation_id);
    const active = activeColumnOf(automation);
    return {
      target: automation.target,
      proposed: { active: false },
      current: { active: automation.row[active] },
      steps: () => writeAutomation(context, automation, { [active]: false }),
    };
  },
});
