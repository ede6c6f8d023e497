import { shortText, someText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { projectArgument, taskArguments, taskId } from './task-names.js';

export const copyTask = defineOperation({
  name: 'copy_task',
  summary:
    'Copy a task as a template, with its subtasks and unticked checklists, at the first stage. Comments, files, time and approvals stay behind.',
  keywords:
    'duplicate clone template again same onboarding скопіювати дублювати шаблон за зразком повторити',
  toolset: 'tasks',
  effect: 'create',
  example: { task_id: 1, start: 'next monday' },
  positional: ['task_id'],
  input: {
    ...taskArguments,
    title: someText.optional(),
    start: shortText
      .optional()
      .describe('The day of the earliest deadline. The others keep their distances'),
    assignee: shortText
      .optional()
      .describe("Also for the subtasks that had the task's assignee, or none"),
    project: projectArgument,
  },
  async plan(args, context) {
    const { planTaskCopy } = await import('./plan-task-copy.js');
    return planTaskCopy(context, { ...args, task_id: await taskId(context, args) });
  },
});
