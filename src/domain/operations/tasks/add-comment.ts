import * as z from 'zod';
import { defineOperation } from '../../core/call/define-operation.js';
import { onlyRow } from '../../core/call/plan.js';
import { currentUser } from '../../core/read/current-user.js';
import { getRow } from '../../core/read/read-rows.js';
import { commentContent, commentHtml } from './comment-html.js';
import { openThread, threadArguments } from './comment-thread.js';
import { mentionMark, mentionsHtml, readMention } from './mentions.js';

export const addComment = defineOperation({
  name: 'add_comment',
  summary: 'Comment on a task or on another record, and mention people.',
  toolset: 'tasks',
  effect: 'create',
  positional: ['task_id', 'content'],
  example: { task_id: 1, content: 'Sample' },
  input: {
    ...threadArguments,
    content: commentContent,
    mention_ids: z
      .array(z.string().transform(readMention))
      .max(100)
      .default([])
      .describe('Users to mention: 7,9 or 7:Name,9:Name'),
  },
  async plan(args, context) {
    const html = await commentHtml(context, args.content);
    const { owner, entity, fields } = await openThread(context, args);
    const [me, mentions] = await Promise.all([
      currentUser(context),
      mentionsHtml(
        context,
        args.mention_ids.filter(({ id }) => !html.includes(mentionMark(id))),
      ),
    ]);
    const content = html.replace(/^(\s*<p(?:\s[^>]*)?>)?/, (opening) => opening + mentions);
    const comment = { owner: { id: owner.id }, user: { id: me.id }, content };
    return {
      target: owner,
      async *steps() {
        const row = onlyRow(yield { kind: 'insert', entity, rows: [comment], returning: {} });
        if (context.isRehearsal) return row;
        // Read back, because outside Tasks the comments' entity is an assumption.
        return getRow(context, entity, row.id, { defaults: fields });
      },
    };
  },
});
