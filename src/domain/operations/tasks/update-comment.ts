import { defineOperation } from '../../core/call/define-operation.js';
import { getRow } from '../../core/read/read-rows.js';
import { commentContent, commentHtml } from './comment-html.js';
import { commentArguments, openComment } from './open-comment.js';

export const updateComment = defineOperation({
  name: 'update_comment',
  summary: 'Replace the text of a comment.',
  keywords: 'edit fix correct typo виправити редагувати коментар',
  toolset: 'tasks',
  effect: 'change',
  gate: 'confirm',
  example: { comment_id: 1, content: 'Sample' },
  input: { ...commentArguments, content: commentContent },
  async plan(args, context) {
    const { target, content, fields, warnings } = await openComment(context, args);
    const { entity, id } = target;
    const [values, before] = [{ content: await commentHtml(context, args.content) }, { content }];
    return {
      target,
      warnings,
      async *steps() {
        yield { kind: 'update', entity, id, values, before };
        return context.isRehearsal ? { id } : getRow(context, entity, id, { defaults: fields });
      },
    };
  },
});
