import { invalidArgument, type SuppaError } from '../../../base/errors.js';
import { textAt, type Json, type JsonObject } from '../../../base/json.js';
import { forAgent } from '../../../base/notices.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { fillWindow, type Pager } from '../../../core/read/paging.js';
import { scanRows } from '../../../core/read/read-rows.js';
import type { Filter } from '../../../platform/filters.js';
import { mergeProjections, projectionOfPath } from '../../../platform/projection.js';
import type { Group } from '../../../ports/records-api.js';
import { extremesOnTenant, isExtreme } from './extremes.js';
import type { Grouping } from './groupings.js';
import { Tally, type Metric } from './metrics.js';

const MAX_GROUPS = 10_000;

/** The tenant answers a count under one of these keys, so a group's own value may not use them. */
const COUNT_KEYS = ['id', 'count', 'value'];

export interface Aggregation {
  entity: string;
  filters: Filter[];
  groupings: Grouping[];
  metrics: Metric[];
}

export type GroupRow = JsonObject & { count: number };

function tooManyGroups(): SuppaError {
  return invalidArgument(
    `There are more than ${MAX_GROUPS} groups.`,
    'Group by fewer fields or by a period, as in createdAt:month, or add a filter.',
  );
}

const keysOf = (groupings: Grouping[], row: JsonObject): JsonObject =>
  Object.fromEntries(groupings.map(({ key, valueOf }) => [key, valueOf(row)]));

/** Nothing, where the groups do not add up: those of deleted records may come as several with no name. */
async function countOnTenant(
  { records }: ReadContext,
  { entity, filters, groupings }: Aggregation,
  groupBy: string[],
): Promise<GroupRow[] | undefined> {
  if (groupBy.length === 0) return [{ count: await records.count(entity, { filters }) }];
  const fields = groupings.map((grouping) => grouping.fields).reduce(mergeProjections, {});
  const pager: Pager<Group> = {
    page: (window) => records.countGroups(entity, { filters, groupBy, fields }, window),
    keyOf: ({ values }) => JSON.stringify(keysOf(groupings, values)),
    endsWith: () => Promise.resolve(true),
  };
  const [groups, total] = await Promise.all([
    fillWindow(pager, { limit: MAX_GROUPS + 1, offset: 0 }),
    records.count(entity, { filters }),
  ]);
  if (groups.length > MAX_GROUPS) throw tooManyGroups();
  if (groups.reduce((sum, { count }) => sum + count, 0) !== total) return undefined;
  return groups.map(({ values, count }) => ({ ...keysOf(groupings, values), count }));
}

async function tallyRows(context: ReadContext, aggregation: Aggregation): Promise<GroupRow[]> {
  const { entity, filters, groupings, metrics } = aggregation;
  const fields = [
    ...groupings.map((grouping) => grouping.fields),
    ...metrics.map(({ path }) => projectionOfPath(path)),
  ].reduce(mergeProjections, {});
  const groups = new Map<string, { keys: JsonObject; count: number; tallies: Tally[] }>();
  const groupOf = (keys: JsonObject): { count: number; tallies: Tally[] } => {
    const id = JSON.stringify(keys);
    const group = groups.get(id) ?? {
      keys,
      count: 0,
      tallies: metrics.map((one) => new Tally(one)),
    };
    if (groups.set(id, group).size > MAX_GROUPS) throw tooManyGroups();
    return group;
  };
  // Totals over no rows are still an answer.
  if (groupings.length === 0) groupOf({});

  let done = 0;
  for await (const rows of scanRows(context, entity, { filters, fields }, { sideBySide: true })) {
    for (const row of rows) {
      const group = groupOf(keysOf(groupings, row));
      group.count += 1;
      group.tallies.forEach((tally) => tally.add(row));
    }
    context.progress({ done: (done += rows.length), message: `Adding up ${entity}` });
  }
  return [...groups.values()].map(({ keys, count, tallies }) => ({
    ...keys,
    count,
    ...Object.fromEntries(tallies.map((tally) => [tally.metric.key, tally.result()])),
  }));
}

/** A series has every period from its first to its last, so that a gap does not pass for a trend. */
function withEmptyPeriods(
  context: ReadContext,
  { groupings, metrics }: Aggregation,
  groups: GroupRow[],
): GroupRow[] {
  const [{ key, period } = { key: '' }, second] = groupings.filter((one) => one.period);
  if (!period || second) return groups;
  const dated = groups.filter((group) => group[key] !== null);
  const names = dated.map((group) => textAt(group, key) ?? '').sort();
  const others = groupings.filter((one) => !one.period).map((one) => one.key);
  const series = new Map<string, { keys: JsonObject; has: Set<Json | undefined> }>();
  for (const group of dated) {
    const keys = Object.fromEntries(others.map((name) => [name, group[name] ?? null]));
    const id = JSON.stringify(keys);
    series.set(id, {
      keys,
      has: (series.get(id)?.has ?? new Set<Json | undefined>()).add(group[key]),
    });
  }
  const all = context.calendar.periodsBetween(names, period, MAX_GROUPS / Math.max(series.size, 1));
  if (!all)
    context.note(
      forAgent(
        'left_out',
        `Periods with no rows are left out, since they would make over ${MAX_GROUPS} groups.`,
      ),
    );
  const none = {
    count: 0,
    ...Object.fromEntries(metrics.map((one) => [one.key, new Tally(one).result()])),
  };
  const blank = Object.fromEntries(groupings.map((one) => [one.key, null]));
  const empty = [...series.values()].flatMap(({ keys, has }) =>
    (all ?? [])
      .filter((name) => !has.has(name))
      .map((name) => ({ ...blank, ...keys, [key]: name, ...none })),
  );
  return [...groups, ...empty];
}

/** The tenant can count by group, and sort for an extreme. Anything else is added up here. */
export async function computeGroups(
  context: ReadContext,
  aggregation: Aggregation,
): Promise<GroupRow[]> {
  const { entity, filters, groupings, metrics } = aggregation;
  if (groupings.length === 0 && metrics.length > 0 && metrics.every(isExtreme)) {
    const extremes = await extremesOnTenant(context, entity, filters, metrics);
    if (extremes) return [extremes];
  }
  const groupBy = groupings
    .flatMap(({ tenantPath }) => tenantPath ?? [])
    .filter((path) => !COUNT_KEYS.includes(path.split('.')[0] ?? ''));
  const canCount = metrics.length === 0 && groupBy.length === groupings.length;
  const counted = canCount ? await countOnTenant(context, aggregation, groupBy) : undefined;
  return counted ?? withEmptyPeriods(context, aggregation, await tallyRows(context, aggregation));
}
