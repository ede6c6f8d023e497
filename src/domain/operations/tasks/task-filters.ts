import { SuppaError } from '../../base/errors.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import { flag, recordId, shortText } from '../../core/operation/argument-types.js';
import type { CallContext } from '../../core/operation/call-context.js';
import type { Arguments } from '../../core/operation/define-operation.js';
import { compareWithMoment } from '../../core/read/day-filters.js';
import { pickByName } from '../../core/read/find-by-name.js';
import { STAGES } from '../../core/read/nameables.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { readRows } from '../../core/read/read-rows.js';
import { isStage, OPEN_STATUSES, STAGE_FIELDS } from '../../core/read/stages.js';
import { textsOf } from '../../core/read/titles.js';
import { currentUser } from '../../core/session/current-user.js';
import {
  allOf,
  anyOf,
  filtersArgument,
  where,
  type Comparator,
  type Filter,
} from '../../platform/filters.js';
import type { Row, Selection } from '../../ports/records-api.js';
import { assigneeArgument, assigneeId, projectArgument, projectId } from './task-names.js';

export const taskFilterArguments = {
  search: shortText.optional().describe('Full-text search'),
  my: flag('Assigned to me'),
  active: flag('Open: not completed, cancelled or deferred'),
  overdue: flag('Open and past its deadline'),
  due_today: flag('Deadline falls today'),
  project_id: recordId.optional(),
  workflow_id: recordId.optional(),
  stage_id: recordId.optional(),
  assigned_to_id: recordId.optional(),
  assignee: assigneeArgument,
  project: projectArgument,
  stage: shortText.optional().describe('A name, in any workflow'),
  due_from: shortText.optional().describe('A date, today, friday or -7d; both ends count'),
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

export function byId(relation: string, id: number | undefined): Filter[] {
  return id === undefined ? [] : [where(`${relation}.id`, '=', id)];
}

function dateFilters({ calendar }: CallContext, args: TaskFilterArguments): Filter[] {
  const bound = (
    field: string,
    how: Comparator,
    name: string,
    text: string | undefined,
  ): Filter[] =>
    text === undefined
      ? []
      : [compareWithMoment(field, how, calendar.read(text, name, { past: field === 'closedAt' }))];
  return [
    ...(args.overdue ? [where('deadline', '<', calendar.now.toISOString())] : []),
    ...bound('deadline', '=', 'due_today', args.due_today ? 'today' : undefined),
    ...bound('deadline', '>=', 'due_from', args.due_from),
    ...bound('deadline', '<=', 'due_to', args.due_to),
    ...bound('closedAt', '>=', 'closed_from', args.closed_from),
    ...bound('closedAt', '<=', 'closed_to', args.closed_to),
  ];
}

/** Workflows repeat their stages' names, and "in review" means all of them. */
async function byStageName(context: CallContext, typed: string | undefined): Promise<Filter[]> {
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
  context: CallContext,
  args: TaskFilterArguments,
): Promise<Selection> {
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
    ...stage,
    ...dates,
    ...own,
  ];
  return { filters, text: args.search };
}
