import { invalidArgument, type SuppaError } from '../../../base/errors.js';
import type { JsonObject } from '../../../base/json.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { fillWindow } from '../../../core/read/paging.js';
import { scanRows } from '../../../core/read/read-rows.js';
import type { Filter } from '../../../platform/filters.js';
import { mergeProjections, projectionOfPath } from '../../../platform/projection.js';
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

async function countOnTenant(
  { records }: ReadContext,
  { entity, filters, groupings }: Aggregation,
  groupBy: string[],
): Promise<GroupRow[]> {
  if (groupBy.length === 0) return [{ count: await records.count(entity, { filters }) }];
  const fields = groupings.map((grouping) => grouping.fields).reduce(mergeProjections, {});
  const groups = await fillWindow(
    {
      page: (window) => records.countGroups(entity, { filters, groupBy, fields }, window),
      keyOf: ({ values }) => JSON.stringify(values),
      endsWith: async (some) =>
        some.reduce((sum, { count }) => sum + count, 0) >=
        (await records.count(entity, { filters })),
    },
    { limit: MAX_GROUPS + 1, offset: 0 },
  );
  if (groups.length > MAX_GROUPS) throw tooManyGroups();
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
  return metrics.length === 0 && groupBy.length === groupings.length
    ? countOnTenant(context, aggregation, groupBy)
    : tallyRows(context, aggregation);
}
