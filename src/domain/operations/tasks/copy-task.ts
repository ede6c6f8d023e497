import { recordId, shortText, someText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { projectArgument } from './task-names.js';

export const copyTask = defineOperation({
  name: 'copy_task',
  summary:
    'Copy a task as a template, with its subtasks and unticked checklists, at the first stage. Comments, files, time and approvals stay behind.',
  keywords:
    'duplicate clone template again same onboarding скопіювати дублювати шаблон за зразком повторити',
  toolset: 'tasks',
  effect: 'create',
  example: { task_id: 1, start: 'next monday' },
  input: {
    task_id: recordId,
    title: someText.optional(),
    start: shortText
      .optional()
      .describe('The day of the earliest deadline. The others keep their distances'),
    assignee: shortText
      .optional()
      .describe("Also for the subtasks that had the task's assignee, or none"),
    project: projectArgument,
  },
  plan: async (args, context) => (await import('./plan-task-copy.js')).planTaskCopy(context, args),
});
