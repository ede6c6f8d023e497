import * as z from 'zod';
import { defineOperation } from '../../core/call/define-operation.js';
import { addLegend } from '../../core/presentation/add-legend.js';
import { explainEmpty } from '../../core/read/explain-empty.js';
import { selectTasks, taskFilterArguments } from './task-filters.js';
import { countTaskGroups, TASK_GROUPS, type TaskGroup } from './task-groups.js';

/** A list where the tasks are grouped. */
type Counted = { count: number } | TaskGroup[];

export const countTasks = defineOperation({
  name: 'count_tasks',
  summary:
    'Count the tasks that match, with the filters of search_tasks. Each group also has open, overdue and due_this_week (now to Sunday).',
  keywords: 'workload per person report навантаження по людях звіт',
  toolset: 'tasks',
  effect: 'read',
  card: 'chart',
  example: { overdue: true },
  input: { ...taskFilterArguments, group_by: z.enum(TASK_GROUPS).optional() },
  async run({ group_by, ...args }, context): Promise<Counted> {
    const selection = await selectTasks(context, args);
    const paths = group_by === 'priority' ? [{ key: group_by, path: group_by }] : [];
    await addLegend(context, 'Tasks', { ...selection, filters: selection.filters ?? [] }, paths);
    if (group_by !== undefined) {
      const groups = await countTaskGroups(context, group_by, selection);
      if (groups.length === 0) await explainEmpty(context, 'Tasks', selection);
      return groups;
    }
    const count = await context.records.count('Tasks', selection);
    if (count === 0) await explainEmpty(context, 'Tasks', selection);
    return { count };
  },
});
