import { entityName, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planDelete } from '../../core/write/plan-delete.js';

export const deleteRecord = defineOperation({
  name: 'delete_record',
  summary: 'Soft-delete one record. restore_record brings it back; nothing here erases for good.',
  toolset: 'records',
  effect: 'delete',
  gate: 'confirm',
  example: { entity_name: 'Deals', record_id: 1 },
  input: { entity_name: entityName, record_id: recordId },
  plan: ({ entity_name, record_id }, context) => planDelete(context, entity_name, record_id),
});
