import { paging, recordId, recordIds } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { listByIds } from '../../core/read/list-by-ids.js';
import { orderArgument } from '../../platform/order.js';
import { projectionArgument } from '../../platform/projection.js';
import { byId, selectTasks, taskFilterArguments } from './task-filters.js';
import { TASK_SUMMARY, taskPresenter } from './task-shape.js';

export const searchTasks = defineOperation({
  name: 'search_tasks',
  summary: 'Search tasks. Every filter given must hold.',
  toolset: 'tasks',
  effect: 'read',
  card: 'tasks',
  keywords: 'overdue late due deadline assignee прострочені дедлайн термін виконавець',
  example: { my: true },
  input: {
    ...taskFilterArguments,
    parent_id: recordId.optional().describe('Subtasks of this task'),
    task_ids: recordIds.optional(),
    fields_json: projectionArgument,
    order_by: orderArgument,
    ...paging(),
  },
  async run(args, context) {
    const { filters = [], text } = await selectTasks(context, args);
    const asksWhenClosed = args.closed || (args.closed_from ?? args.closed_to);
    const query = {
      filters: [...filters, ...byId('parent', args.parent_id)],
      text,
      order: args.order_by,
      defaults: asksWhenClosed ? { ...TASK_SUMMARY, closedAt: true as const } : TASK_SUMMARY,
      fields: args.fields_json,
    };
    const page = await listByIds(context, 'Tasks', args.task_ids, query, args);
    return args.fields_json ? page : { ...page, rows: page.rows.map(taskPresenter(context)) };
  },
});
