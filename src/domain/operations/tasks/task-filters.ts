import { invalidArgument, SuppaError } from '../../base/errors.js';
import { forAgent, forPerson } from '../../base/notices.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import { dateOf, endOf, toInstant, type Moment } from '../../base/time/calendar.js';
import { flag, recordId, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import { currentUser } from '../../core/read/current-user.js';
import { compareWithMoment } from '../../core/read/day-filters.js';
import { pickByName } from '../../core/read/find-by-name.js';
import { STAGES } from '../../core/read/nameables.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { readRows } from '../../core/read/read-rows.js';
import { IS_UNCLOSED } from '../../core/read/responsible.js';
import { CLOSED_STATUSES, isStage, OPEN_STATUSES, STAGE_FIELDS } from '../../core/read/stages.js';
import { textsOf } from '../../core/read/titles.js';
import { allOf, anyOf, filtersArgument, where, type Filter } from '../../platform/filters.js';
import type { Row, Selection } from '../../ports/records-api.js';
import { assigneeArgument, assigneeId, projectArgument, projectId } from './task-names.js';

export const taskFilterArguments = {
  search: shortText.optional().describe('Full-text search'),
  my: flag('Assigned to me'),
  active: flag('Open: not completed, cancelled or deferred'),
  unfinished: flag('Open or deferred'),
  closed: flag('Completed or cancelled'),
  unassigned: flag('With no assignee'),
  overdue: flag('Open and past its deadline'),
  due_today: flag('Deadline falls today'),
  project_id: recordId.optional(),
  workflow_id: recordId.optional(),
  stage_id: recordId.optional(),
  assigned_to_id: recordId.optional(),
  assignee: assigneeArgument,
  project: projectArgument,
  stage: shortText.optional().describe('A name, in any workflow'),
  due_from: shortText.optional().describe('A date, today, this monday or -7d; both ends count'),
  due_to: shortText.optional(),
  closed_from: shortText.optional(),
  closed_to: shortText.optional(),
  filters_json: filtersArgument,
};

type TaskFilterArguments = Arguments<typeof taskFilterArguments>;

/** A task with no workflow has no status, and is open until it is closed. */
export const IS_OPEN: Filter = anyOf(
  where('stage.status.value', 'in', OPEN_STATUSES),
  allOf(where('stage', 'is null'), where('closedAt', 'is null')),
);

const IS_CLOSED: Filter = anyOf(
  where('stage.status.value', 'in', CLOSED_STATUSES),
  allOf(where('stage', 'is null'), where('closedAt', 'is not null')),
);

/** How to say the opposite of each flag. */
export const OPPOSITE_OF_FLAG: Record<string, string> = {
  my: 'filters_json {"field":"assignedTo","comparator":"!=","value":"me"}',
  active: 'closed=true',
  unfinished: 'closed=true',
  closed: 'active=true',
  unassigned: 'filters_json {"field":"assignedTo","comparator":"is not null"}',
  overdue: 'due_from',
  due_today: 'filters_json {"field":"deadline","comparator":"!=","value":"today"}',
};

/** Models fill the options that they do not mean with `false`. */
function noteFalseFlags(context: ReadContext, args: Record<string, unknown>): void {
  const unset = Object.entries(OPPOSITE_OF_FLAG).filter(([name]) => args[name] === false);
  const said = unset.map(
    ([name, how]) => `${name}=false filters nothing: for the opposite, use ${how}.`,
  );
  if (said.length > 0) context.note(forAgent('interpreted', said.join(' ')));
}

export function byId(relation: string, id: number | undefined): Filter[] {
  return id === undefined ? [] : [where(`${relation}.id`, '=', id)];
}

/** A deadline's "monday" lies ahead and a closing's behind, so the answer says which was read. */
function readBound(context: ReadContext, name: string, text: string, past: boolean): Moment {
  const moment = context.calendar.read(text, name, { past });
  const other = context.calendar.read(text, name, { past: !past });
  if (!moment.start.equals(other.start))
    context.note(
      forPerson(
        'interpreted',
        `${name} ${quote(text)} is ${dateOf(moment)}. For ${dateOf(other)}, give that date.`,
        `${quote(text)} означає ${dateOf(moment)}. Якщо йдеться про ${dateOf(other)}, назвіть цю дату.`,
      ),
    );
  return moment;
}

function rangeFilters(
  context: ReadContext,
  args: TaskFilterArguments,
  range: 'due' | 'closed',
): Filter[] {
  const field = range === 'due' ? 'deadline' : 'closedAt';
  const [from, to] = ([`${range}_from`, `${range}_to`] as const).map((name) => {
    const text = args[name];
    return text === undefined ? undefined : readBound(context, name, text, range === 'closed');
  });
  if (from && to && toInstant(from.start) > endOf(to))
    throw invalidArgument(
      `${range}_from (${dateOf(from)}) is after ${range}_to (${dateOf(to)}).`,
      'Give dates, or a day of a named week: "this monday", "last friday".',
    );
  return [
    ...(from ? [compareWithMoment(field, '>=', from)] : []),
    ...(to ? [compareWithMoment(field, '<=', to)] : []),
  ];
}

function dateFilters(context: ReadContext, args: TaskFilterArguments): Filter[] {
  const { calendar } = context;
  return [
    ...(args.overdue ? [where('deadline', '<', calendar.now.toISOString())] : []),
    ...(args.due_today
      ? [compareWithMoment('deadline', '=', calendar.read('today', 'due_today'))]
      : []),
    ...rangeFilters(context, args, 'due'),
    ...rangeFilters(context, args, 'closed'),
  ];
}

/** Workflows repeat their stages' names, and "in review" means all of them. */
async function byStageName(context: ReadContext, typed: string | undefined): Promise<Filter[]> {
  if (typed === undefined) return [];
  const query = { filters: STAGES.filters, defaults: STAGE_FIELDS };
  const stages = (
    await readRows(context, STAGES.entity, query, { limit: Infinity, offset: 0 })
  ).filter(isStage);
  const nameOf = (stage: Row): string => textsOf(stage.name)[0] ?? '';
  const distinct = [...new Map(stages.map((stage) => [fold(nameOf(stage)), stage])).values()];
  const found = await pickByName(context, distinct, STAGES, typed, 'stage');
  if (!found)
    throw new SuppaError(
      'not_found',
      `No stage is called ${quote(typed)}.`,
      `The stages are: ${listSome(distinct.map(nameOf), 30)}.`,
    );
  const namesakes = stages.filter((stage) => fold(nameOf(stage)) === fold(nameOf(found)));
  return [
    where(
      'stage.id',
      'in',
      namesakes.map(({ id }) => id),
    ),
  ];
}

export async function selectTasks(
  context: ReadContext,
  args: TaskFilterArguments,
): Promise<Selection> {
  noteFalseFlags(context, args);
  const dates = dateFilters(context, args);
  const [me, assignee, project, stage, own] = await Promise.all([
    args.my ? currentUser(context) : undefined,
    assigneeId(context, args),
    projectId(context, args),
    byStageName(context, args.stage),
    prepareFilters(context, 'Tasks', args.filters_json),
  ]);
  const filters = [
    ...byId('assignedTo', me?.id),
    ...byId('assignedTo', assignee),
    ...byId('project', project),
    ...byId('workflow', args.workflow_id),
    ...byId('stage', args.stage_id),
    ...(args.active || args.overdue ? [IS_OPEN] : []),
    ...(args.unfinished ? [IS_UNCLOSED] : []),
    ...(args.closed ? [IS_CLOSED] : []),
    ...(args.unassigned ? [{ ...where('assignedTo', 'is null'), meant: 'none' as const }] : []),
    ...stage,
    ...dates,
    ...own,
  ];
  return { filters, text: args.search };
}
