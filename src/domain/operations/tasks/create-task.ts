import { recordId, someText } from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { planCreate } from '../../core/write/plan-create.js';
import { presentTask, TASK_SUMMARY } from './task-shape.js';
import { joinValues, taskValueArguments, taskValues } from './task-values.js';

export const createTask = defineOperation({
  name: 'create_task',
  summary:
    'Create a task. Assignee, project, stage, type and priority can be given by name, ' +
    'so no look-up is needed first.',
  toolset: 'tasks',
  effect: 'create',
  example: { title: 'Sample' },
  input: {
    title: someText,
    ...taskValueArguments,
    parent_id: recordId.optional().describe('Makes it a subtask'),
  },
  async plan(args, context) {
    const own = { title: args.title, parent: args.parent_id };
    const values = joinValues(own, await taskValues(context, args));
    return planCreate(context, {
      entity: 'Tasks',
      values,
      answer: TASK_SUMMARY,
      present: presentTask,
    });
  },
});
