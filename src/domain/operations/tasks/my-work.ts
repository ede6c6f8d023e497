import { SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { startOfNextDay } from '../../base/time/calendar.js';
import { paging } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { currentUser } from '../../core/read/current-user.js';
import { readPage } from '../../core/read/paging.js';
import { readRows, type RowQuery } from '../../core/read/read-rows.js';
import { anyOf, where, type Filter } from '../../platform/filters.js';
import type { Row, Window } from '../../ports/records-api.js';
import { myChecklistItems, myRecords } from './my-records.js';
import { readMentions } from './read-mentions.js';
import { byId, IS_OPEN } from './task-filters.js';
import { projectArgument, projectId } from './task-names.js';
import { TASK_SUMMARY, taskPresenter } from './task-shape.js';

type Section = 'overdue' | 'due_today' | 'next' | 'mentions' | 'checklist_items' | 'records';

const MAIN_SECTIONS: Section[] = ['overdue', 'due_today', 'next', 'mentions'];

type MyWork = Record<Section, Row[]> & {
  /** The sections that are empty because they could not be read, each with the cause. */
  unavailable?: Record<string, string>;
};

/** Reads sections side by side, so that one which the tenant refuses does not take the others along. */
class Sections {
  readonly failures = new Map<Section, SuppaError>();

  constructor(
    private readonly context: ReadContext,
    private readonly limit: number,
  ) {}

  async read(name: Section, read: (window: Window) => Promise<Row[]>): Promise<Row[]> {
    try {
      const { rows, more } = await readPage(this.context, { limit: this.limit, offset: 0 }, read);
      if (more)
        this.context.note(
          forAgent(
            'more_rows',
            `${name} has more than ${rows.length} rows: raise limit to see them.`,
            { section: name },
          ),
        );
      return rows;
    } catch (error) {
      if (!(error instanceof SuppaError) || error.code === 'cancelled') throw error;
      this.failures.set(name, error);
      return [];
    }
  }

  report(work: Record<Section, Row[]>): MyWork {
    const [first] = this.failures.values();
    if (!first) return work;
    if (MAIN_SECTIONS.every((name) => this.failures.has(name))) throw first;
    this.context.note(
      forAgent(
        'left_out',
        `${[...this.failures.keys()].join(', ')} could not be read: see unavailable.`,
      ),
    );
    this.context.markIncomplete();
    const causes = [...this.failures].map(([name, { message }]): [string, string] => [
      name,
      message,
    ]);
    return { ...work, unavailable: Object.fromEntries(causes) };
  }
}

export const myWork = defineOperation({
  name: 'my_work',
  summary:
    'Show my day: open tasks that are overdue, due today and next, ' +
    'mentions of me, my checklist items and my records.',
  toolset: 'tasks',
  effect: 'read',
  card: 'tasks',
  example: {},
  input: { project: projectArgument, limit: paging(10).limit.describe('Rows in each section') },
  async run(args, context) {
    const [me, project] = await Promise.all([currentUser(context), projectId(context, args)]);
    const now = context.calendar.now.toISOString();
    const tomorrow = startOfNextDay(context.calendar.read('today', 'today'));

    const sections = new Sections(context, args.limit);
    const tasks = (name: Section, ...when: Filter[]): Promise<Row[]> => {
      const { assignedTo, ...defaults } = TASK_SUMMARY;
      const filters = [...byId('assignedTo', me.id), ...byId('project', project), IS_OPEN, ...when];
      const query: RowQuery = { filters, order: [{ field: 'deadline', order: 'asc' }], defaults };
      return sections.read(name, async (window) =>
        (await readRows(context, 'Tasks', query, window)).map(taskPresenter(context)),
      );
    };

    const [overdue, due_today, next, mentions, checklist_items, records] = await Promise.all([
      tasks('overdue', where('deadline', '<', now)),
      tasks('due_today', where('deadline', '>=', now), where('deadline', '<', tomorrow)),
      tasks('next', anyOf(where('deadline', '>=', tomorrow), where('deadline', 'is null'))),
      sections.read('mentions', (window) => readMentions(context, me.id, project, window)),
      sections.read('checklist_items', (window) =>
        myChecklistItems(context, me.id, project, window),
      ),
      sections.read('records', async (window) =>
        project === undefined ? myRecords(context, me.id, window) : [],
      ),
    ]);
    const { calendar } = context;
    return {
      ...sections.report({ overdue, due_today, next, mentions, checklist_items, records }),
      time_zone: calendar.zone,
      local_time: calendar.local(),
    };
  },
});
