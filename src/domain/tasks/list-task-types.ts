import { paging } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { listRows } from '../query/read-rows.js';
import { TASK_TYPES } from '../records/nameables.js';

export const listTaskTypes = defineOperation({
  name: 'list_task_types',
  summary: 'List the task types.',
  toolset: 'tasks',
  effect: 'read',
  input: paging(200),
  run: (window, context) =>
    listRows(context, TASK_TYPES.entity, { defaults: { title: true } }, window),
});
