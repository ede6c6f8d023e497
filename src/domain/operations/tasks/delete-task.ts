import { defineOperation } from '../../core/call/define-operation.js';
import { planDelete } from '../../core/write/plan-delete.js';
import { taskArguments, taskId } from './task-names.js';

export const deleteTask = defineOperation({
  name: 'delete_task',
  summary: 'Soft-delete a task. restore_record on the entity Tasks brings it back.',
  toolset: 'tasks',
  effect: 'delete',
  gate: 'confirm',
  example: { task_id: 2 },
  positional: ['task_id'],
  input: taskArguments,
  plan: async (args, context) => planDelete(context, 'Tasks', await taskId(context, args)),
});
