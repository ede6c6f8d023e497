import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planDeleteHolder } from './plan-delete-holder.js';

export const deleteDoc = defineOperation({
  name: 'delete_doc',
  summary: 'Soft-delete a doc.',
  toolset: 'docs',
  effect: 'delete',
  gate: 'confirm',
  example: { doc_id: 1 },
  input: { doc_id: recordId },
  plan: ({ doc_id }, context) => planDeleteHolder(context, 'Docs', doc_id),
});
