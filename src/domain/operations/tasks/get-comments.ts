import { forAgent } from '../../base/notices.js';
import { paging } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { readPage } from '../../core/read/paging.js';
import { readRows, type RowQuery } from '../../core/read/read-rows.js';
import { where } from '../../platform/filters.js';
import { openThread, threadArguments } from './comment-thread.js';

export const getComments = defineOperation({
  name: 'get_comments',
  summary: 'Read the comments on a task or on another record, newest first.',
  toolset: 'tasks',
  effect: 'read',
  positional: ['task_id'],
  example: { task_id: 1 },
  input: { ...threadArguments, ...paging(30) },
  async run(args, context) {
    const { owner, entity, fields } = await openThread(context, args);
    const query: RowQuery = {
      filters: [where('owner.id', '=', owner.id)],
      order: [{ field: 'createdAt', order: 'desc' }],
      defaults: fields,
    };
    const page = await readPage(context, args, (window) =>
      readRows(context, entity, query, window),
    );
    if (page.rows.length === 0) {
      context.note(
        forAgent(
          'empty',
          `${owner.entity} ${owner.id} has no ${args.offset > 0 ? 'more ' : ''}comments.`,
        ),
      );
    }
    return page;
  },
});
