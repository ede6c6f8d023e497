import { defineOperation } from '../../core/call/define-operation.js';
import { planCreate } from '../../core/write/plan-create.js';
import { newTaskArguments, newTaskValues } from './new-task.js';
import { TASK_SUMMARY, taskPresenter } from './task-shape.js';

export const createTask = defineOperation({
  name: 'create_task',
  summary:
    'Create a task. Assignee, project, stage, type and priority can be given by name, ' +
    'so no look-up is needed first.',
  toolset: 'tasks',
  effect: 'create',
  example: { title: 'Sample' },
  input: newTaskArguments,
  async plan(args, context) {
    const values = await newTaskValues(context, args);
    return planCreate(context, {
      entity: 'Tasks',
      values,
      answer: TASK_SUMMARY,
      present: taskPresenter(context),
    });
  },
});
