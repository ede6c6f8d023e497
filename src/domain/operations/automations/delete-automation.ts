import { forPerson } from '../../base/notices.js';
import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planDelete } from '../../core/write/plan-delete.js';
import { AUTOMATIONS } from '../../platform/entity-names.js';
import { readAutomation } from './stored-automation.js';

export const deleteAutomation = defineOperation({
  name: 'delete_automation',
  summary: 'Soft-delete an automation.',
  toolset: 'automations',
  effect: 'delete',
  gate: 'confirm',
  example: { automation_id: 3 },
  input: { automation_id: recordId },
  async plan({ automation_id: id }, context) {
    const { summary } = await readAutomation(context, id);
    const warnings = summary.active
      ? [
          forPerson(
            'risk',
            'It is active. unpublish_automation first makes sure that it stops.',
            'Автоматизація активна. Щоб вона напевно зупинилася, спершу виконайте unpublish_automation.',
          ),
        ]
      : [];
    return { ...(await planDelete(context, AUTOMATIONS, id)), warnings };
  },
});
