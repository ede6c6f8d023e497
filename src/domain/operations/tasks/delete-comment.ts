import { defineOperation } from '../../core/call/define-operation.js';
import { commentArguments, openComment } from './open-comment.js';

export const deleteComment = defineOperation({
  name: 'delete_comment',
  summary: 'Soft-delete a comment. undo brings it back.',
  keywords: 'remove retract видалити коментар',
  toolset: 'tasks',
  effect: 'delete',
  gate: 'confirm',
  example: { comment_id: 2 },
  input: commentArguments,
  async plan(args, context) {
    const { target, content, warnings } = await openComment(context, args);
    return {
      target,
      warnings,
      async *steps() {
        yield { kind: 'remove', entity: target.entity, ids: [target.id], before: [{ content }] };
        return { id: target.id, deleted: true };
      },
    };
  },
});
