import { recordId } from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { getRow } from '../../core/read/read-rows.js';
import { projectionArgument } from '../../platform/projection.js';
import { presentTask, TASK_DETAILS } from './task-shape.js';

export const getTask = defineOperation({
  name: 'get_task',
  summary: 'Read one task with its description, people, subtasks and files.',
  toolset: 'tasks',
  effect: 'read',
  example: { task_id: 1 },
  input: { task_id: recordId, fields_json: projectionArgument },
  async run({ task_id, fields_json: fields }, context) {
    const task = await getRow(context, 'Tasks', task_id, { defaults: TASK_DETAILS, fields });
    return fields ? task : presentTask(task);
  },
});
