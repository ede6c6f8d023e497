import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { attachmentInput } from '../files/files-to-attach.js';
import { LARGEST_GIVEN_MB } from '../files/given-file.js';
import { planAttach } from '../files/plan-attach.js';

export const attachFile = defineOperation({
  name: 'attach_file',
  summary: 'Attach a local file to a task.',
  whenShared: {
    summary: `Attach a file of up to ${LARGEST_GIVEN_MB} MB to a task, from its name and content.`,
  },
  toolset: 'tasks',
  effect: 'create',
  example: { task_id: 1, file_path: 'report.pdf' },
  input: { task_id: recordId, ...attachmentInput },
  plan: ({ task_id: id, ...files }, context) =>
    planAttach(context, { entity: 'Tasks', id, field: 'attachments', ...files }),
});
