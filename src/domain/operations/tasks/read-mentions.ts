import { hasCode } from '../../base/errors.js';
import { textAt } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { toLine } from '../../base/text/html-text.js';
import { clip } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { readRows } from '../../core/read/read-rows.js';
import { where, type Filter } from '../../platform/filters.js';
import type { Row, Window } from '../../ports/records-api.js';
import { mentionMark } from './mentions.js';
import { byId } from './task-filters.js';
import { PERSON } from './task-shape.js';

const SNIPPET_CHARS = 300;

/** How many comments are read where the tenant will not search them. */
const LATEST_COMMENTS = 300;

function presentMention(comment: Row): Row {
  const { id, owner, user, createdAt } = comment;
  const text = clip(toLine(textAt(comment, 'content') ?? ''), SNIPPET_CHARS);
  return { id, task: owner, by: user, createdAt, text };
}

/** The latest comments on live tasks that mention a person. */
export async function readMentions(
  context: ReadContext,
  userId: number,
  project: number | undefined,
  window: Window,
): Promise<Row[]> {
  const author = await context.schemas.field('TasksComments', 'user');
  const mark = mentionMark(userId);
  const read = (filters: Filter[], part: Window): Promise<Row[]> =>
    readRows(
      context,
      'TasksComments',
      {
        filters: [
          ...filters,
          where('owner', 'is not null'),
          where('owner.deletedAt', 'is null'),
          ...byId('owner.project', project),
        ],
        order: [{ field: 'createdAt', order: 'desc' }],
        defaults: {
          content: true,
          createdAt: true,
          owner: { id: true, title: true },
          user: author?.relationTarget ? PERSON : true,
        },
        // Otherwise the filter could take a deleted task for one with no deletedAt.
        includeDeletedRelations: true,
      },
      part,
    );
  try {
    return (await read([where('content', 'like', `%${mark}%`)], window)).map(presentMention);
  } catch (error) {
    if (!hasCode(error, 'tenant_refused')) throw error;
  }
  const latest = await read([], { limit: LATEST_COMMENTS, offset: 0 });
  if (latest.length === LATEST_COMMENTS)
    context.note(
      forPerson(
        'left_out',
        `This tenant does not search comments, so mentions has only those among the latest ${LATEST_COMMENTS}.`,
        `Тут немає пошуку в коментарях, тож згадки взято лише з останніх ${LATEST_COMMENTS}.`,
      ),
    );
  return latest
    .filter((comment) => textAt(comment, 'content')?.includes(mark))
    .slice(window.offset, window.offset + window.limit)
    .map(presentMention);
}
