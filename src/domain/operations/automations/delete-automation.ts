import { forPerson } from '../../base/notices.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planDelete } from '../../core/write/plan-delete.js';
import { AUTOMATIONS } from '../../platform/entity-names.js';
import { automationArguments, namedAutomation } from './stored-automation.js';

export const deleteAutomation = defineOperation({
  name: 'delete_automation',
  summary: 'Soft-delete an automation.',
  toolset: 'automations',
  effect: 'delete',
  gate: 'confirm',
  example: { automation_id: 3 },
  positional: ['automation_id'],
  input: automationArguments,
  async plan(args, context) {
    const { summary } = await namedAutomation(context, args);
    const warnings = summary.active
      ? [
          forPerson(
            'risk',
            'It is active. unpublish_automation first makes sure that it stops.',
            'Автоматизація активна. Щоб вона напевно зупинилася, спершу виконайте unpublish_automation.',
          ),
        ]
      : [];
    return { ...(await planDelete(context, AUTOMATIONS, summary.id)), warnings };
  },
});
