import { defineOperation } from '../../core/call/define-operation.js';
import {
  automationTarget,
  automationArguments,
  namedAutomation,
  writeAutomation,
} from './stored-automation.js';

export const unpublishAutomation = defineOperation({
  name: 'unpublish_automation',
  summary: 'Stop an automation from running. Its draft stays.',
  toolset: 'automations',
  effect: 'change',
  gate: 'confirm',
  example: { automation_id: 1 },
  positional: ['automation_id'],
  input: automationArguments,
  async plan(args, context) {
    const automation = await namedAutomation(context, args);
    const values = context.codecs.automations.row({ active: false }, automation);
    return {
      target: automationTarget(automation),
      steps: () => writeAutomation(context, automation, values, ({ summary }) => !summary.active),
    };
  },
});
