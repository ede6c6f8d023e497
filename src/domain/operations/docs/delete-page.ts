import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planDeleteHolder } from './plan-delete-holder.js';

export const deletePage = defineOperation({
  name: 'delete_page',
  summary: 'Soft-delete a page.',
  toolset: 'docs',
  effect: 'delete',
  gate: 'confirm',
  example: { page_id: 1 },
  input: { page_id: recordId },
  plan: ({ page_id }, context) => planDeleteHolder(context, 'Pages', page_id),
});
