import { defineOperation } from '../../core/call/define-operation.js';
import { withLink } from '../../core/read/links.js';
import { getRow } from '../../core/read/read-rows.js';
import { projectionArgument } from '../../platform/projection.js';
import { taskArguments, taskId } from './task-names.js';
import { taskParts } from './task-parts.js';
import { TASK_DETAILS, taskPresenter } from './task-shape.js';

export const getTask = defineOperation({
  name: 'get_task',
  summary:
    'Read one task with its description, people, subtasks, files, checklists, approvals, time spent and latest comments.',
  keywords: 'watchers approval approve checklist погодження чеклист спостерігачі витрачений час',
  toolset: 'tasks',
  effect: 'read',
  example: { task_id: 1 },
  positional: ['task_id'],
  input: { ...taskArguments, fields_json: projectionArgument },
  async run({ fields_json: fields, ...args }, context) {
    const id = await taskId(context, args);
    const [task, parts] = await Promise.all([
      getRow(context, 'Tasks', id, { defaults: TASK_DETAILS, fields }),
      fields ? undefined : taskParts(context, id),
    ]);
    return withLink(
      context,
      'Tasks',
      parts ? { ...taskPresenter(context)(task), ...parts, id: task.id } : task,
    );
  },
});
