import { idOf, objectOr, omitKeys, type JsonObject } from '../../base/json.js';
import { startOfNextDay } from '../../base/time/calendar.js';
import { jsonValue } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { requirePath } from '../../core/read/field-path.js';
import { fillWindow, type Pager } from '../../core/read/paging.js';
import { labelProjection } from '../../core/read/titles.js';
import { where, type Filter } from '../../platform/filters.js';
import type { Group, Selection } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { IS_OPEN } from './task-filters.js';

export const TASK_GROUPS = ['assignee', 'project', 'stage', 'priority'] as const;

type Counts = Record<'count' | 'open' | 'overdue' | 'due_this_week', number>;

export type TaskGroup = JsonObject & Counts;

/** By the JSON of each group's value. The group of tasks that have none is what the others leave of the total. */
async function countsBy(
  context: ReadContext,
  field: FieldSchema,
  selection: Selection,
): Promise<Map<string, number>> {
  const fields = { [field.name]: await labelProjection(field, context.schemas) };
  const query = { ...selection, groupBy: [`${field.name}.id`], fields };
  const total = context.records.count('Tasks', selection);
  const pager: Pager<Group> = {
    page: (window) => context.records.countGroups('Tasks', query, window),
    keyOf: ({ values }) => idOf(values[field.name]),
    endsWith: async (some) => some.reduce((sum, { count }) => sum + count, 0) >= (await total),
  };
  const [groups, all] = await Promise.all([
    fillWindow(pager, { limit: Number.MAX_SAFE_INTEGER, offset: 0 }),
    total,
  ]);
  const named = groups.filter(({ values }) => idOf(values[field.name]) !== undefined);
  const counts = new Map(
    named.map(({ values, count }) => [
      JSON.stringify(omitKeys(objectOr(values[field.name]), ['deletedAt'])),
      count,
    ]),
  );
  return counts.set('null', all - named.reduce((sum, { count }) => sum + count, 0));
}

/** The largest group first. */
export async function countTaskGroups(
  context: ReadContext,
  by: (typeof TASK_GROUPS)[number],
  selection: Selection,
): Promise<TaskGroup[]> {
  const { calendar } = context;
  const {
    trail: [field],
  } = await requirePath(context.schemas, 'Tasks', by === 'assignee' ? 'assignedTo' : by);
  if (!field) return [];
  const among = (...filters: Filter[]): Promise<Map<string, number>> =>
    countsBy(context, field, { ...selection, filters: [...(selection.filters ?? []), ...filters] });
  const [now, nextWeek] = [
    calendar.now.toISOString(),
    startOfNextDay(calendar.read('end of week', 'week')),
  ];
  const [all, open, overdue, due] = await Promise.all([
    among(),
    among(IS_OPEN),
    among(IS_OPEN, where('deadline', '<', now)),
    among(IS_OPEN, where('deadline', '>=', now), where('deadline', '<', nextWeek)),
  ]);
  return [...all]
    .filter(([, count]) => count > 0)
    .sort(([a, many], [b, others]) => others - many || a.localeCompare(b))
    .map(([key, count]) => ({
      [by]: jsonValue.parse(JSON.parse(key)),
      count,
      open: open.get(key) ?? 0,
      overdue: overdue.get(key) ?? 0,
      due_this_week: due.get(key) ?? 0,
    }));
}
