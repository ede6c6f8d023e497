import { defineOperation } from '../../core/call/define-operation.js';
import { attachmentInput } from '../files/files-to-attach.js';
import { LARGEST_GIVEN_MB } from '../files/given-file.js';
import { planAttach } from '../files/plan-attach.js';
import { taskArguments, taskId } from './task-names.js';

export const attachFile = defineOperation({
  name: 'attach_file',
  summary: 'Attach a local file to a task.',
  whenShared: {
    summary: `Attach a file of up to ${LARGEST_GIVEN_MB} MB to a task, from its name and content.`,
  },
  toolset: 'tasks',
  effect: 'create',
  example: { task_id: 1, file_path: 'report.pdf' },
  positional: ['task_id', 'file_path'],
  input: { ...taskArguments, ...attachmentInput },
  async plan({ task, task_id, ...files }, context) {
    const id = await taskId(context, { task, task_id });
    return planAttach(context, { entity: 'Tasks', id, field: 'attachments', ...files });
  },
});
