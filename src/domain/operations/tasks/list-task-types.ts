import { paging } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { TASK_TYPES } from '../../core/read/nameables.js';
import { listRows } from '../../core/read/read-rows.js';

export const listTaskTypes = defineOperation({
  name: 'list_task_types',
  summary: 'List the task types.',
  toolset: 'tasks',
  effect: 'read',
  example: {},
  input: paging(200),
  run: (window, context) =>
    listRows(context, TASK_TYPES.entity, { defaults: { title: true } }, window),
});
