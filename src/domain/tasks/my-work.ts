import { textAt } from '../json.js';
import { paging } from '../operation/argument-types.js';
import type { CallContext } from '../operation/call-context.js';
import { defineOperation } from '../operation/define-operation.js';
import type { Row } from '../ports/records-api.js';
import { anyOf, where, type Filter } from '../query/filters.js';
import { readPage } from '../query/paging.js';
import { readRows, type RowQuery } from '../query/read-rows.js';
import { currentUser } from '../session/current-user.js';
import { toLine } from '../text/html.js';
import { clip } from '../text/quote.js';
import { startOfNextDay } from '../time/calendar.js';
import { mentioning } from './mentions.js';
import { byId, IS_OPEN } from './task-filters.js';
import { projectArgument, projectId } from './task-names.js';
import { PERSON, presentTask, TASK_SUMMARY } from './task-shape.js';

const SNIPPET_CHARS = 300;

function presentMention(comment: Row): Row {
  const { id, owner, user, createdAt } = comment;
  const text = clip(toLine(textAt(comment, 'content') ?? ''), SNIPPET_CHARS);
  return { id, task: owner, by: user, createdAt, text };
}

async function mentionsQuery(
  context: CallContext,
  me: number,
  project?: number,
): Promise<RowQuery> {
  const author = await context.schemas.field('TasksComments', 'user');
  return {
    filters: [
      mentioning(me),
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
  };
}

export const myWork = defineOperation({
  name: 'my_work',
  summary:
    'Show my day in one call: open tasks that are overdue, due today and next, ' +
    'and the latest comments that mention me.',
  toolset: 'tasks',
  effect: 'read',
  input: { project: projectArgument, limit: paging(10).limit.describe('Rows in each section') },
  async run(args, context) {
    const [me, project] = await Promise.all([currentUser(context), projectId(context, args)]);
    const now = context.calendar.now.toISOString();
    const tomorrow = startOfNextDay(context.calendar.read('today', 'today'));

    const section = async (name: string, entity: string, query: RowQuery): Promise<Row[]> => {
      const { rows, more } = await readPage(context, { limit: args.limit, offset: 0 }, (window) =>
        readRows(context, entity, query, window),
      );
      if (more) context.note(`${name} has more than ${rows.length} rows: raise limit to see them.`);
      return rows;
    };
    const tasks = async (name: string, ...when: Filter[]): Promise<Row[]> => {
      const { assignedTo, ...defaults } = TASK_SUMMARY;
      const filters = [...byId('assignedTo', me.id), ...byId('project', project), IS_OPEN, ...when];
      const order = [{ field: 'deadline', order: 'asc' as const }];
      return (await section(name, 'Tasks', { filters, order, defaults })).map(presentTask);
    };
    const [overdue, due_today, next, mentions] = await Promise.all([
      tasks('overdue', where('deadline', '<', now)),
      tasks('due_today', where('deadline', '>=', now), where('deadline', '<', tomorrow)),
      tasks('next', anyOf(where('deadline', '>=', tomorrow), where('deadline', 'is null'))),
      mentionsQuery(context, me.id, project).then((query) =>
        section('mentions', 'TasksComments', query),
      ),
    ]);
    return { overdue, due_today, next, mentions: mentions.map(presentMention) };
  },
});
