import { localPaths, recordId } from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { planAttach } from '../files/plan-attach.js';

export const attachFile = defineOperation({
  name: 'attach_file',
  summary: 'Attach a local file to a task.',
  toolset: 'tasks',
  effect: 'create',
  needs: ['disk'],
  example: { task_id: 1, file_path: 'report.pdf' },
  input: { task_id: recordId, file_path: localPaths },
  plan: ({ task_id: id, file_path: paths }, context) =>
    planAttach(context, { entity: 'Tasks', id, field: 'attachments', paths }),
});
