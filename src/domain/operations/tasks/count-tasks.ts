import { defineOperation } from '../../core/operation/define-operation.js';
import { explainEmpty } from '../../core/read/explain-empty.js';
import { selectTasks, taskFilterArguments } from './task-filters.js';

export const countTasks = defineOperation({
  name: 'count_tasks',
  summary: 'Count the tasks that match, with the filters of search_tasks.',
  toolset: 'tasks',
  effect: 'read',
  example: { overdue: true },
  input: taskFilterArguments,
  async run(args, context) {
    const selection = await selectTasks(context, args);
    const count = await context.records.count('Tasks', selection);
    if (count === 0) await explainEmpty(context, 'Tasks', selection);
    return { count };
  },
});
