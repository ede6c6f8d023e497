import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planDelete } from '../../core/write/plan-delete.js';

export const deleteTask = defineOperation({
  name: 'delete_task',
  summary: 'Soft-delete a task. restore_record on the entity Tasks brings it back.',
  toolset: 'tasks',
  effect: 'delete',
  gate: 'confirm',
  example: { task_id: 2 },
  input: { task_id: recordId },
  plan: ({ task_id }, context) => planDelete(context, 'Tasks', task_id),
});
