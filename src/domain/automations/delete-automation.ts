import { recordId } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { planDelete } from '../records/plan-delete.js';
import { readAutomation } from './stored-automation.js';

export const deleteAutomation = defineOperation({
  name: 'delete_automation',
  summary: 'Soft-delete an automation.',
  toolset: 'automations',
  effect: 'delete',
  gate: 'confirm',
  input: { automation_id: recordId },
  async plan({ automation_id: id }, context) {
    const { table, row } = await readAutomation(context, id);
    const warnings =
      row[table.active ?? ''] === true
        ? ['It is active. unpublish_automation first makes sure that it stops.']
        : [];
    return { ...(await planDelete(context, table.schema.name, id)), warnings };
  },
});
