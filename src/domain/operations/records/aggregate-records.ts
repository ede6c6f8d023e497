import * as z from 'zod';
import { textAt } from '../../base/json.js';
import { entityName, paging } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { addLegend } from '../../core/presentation/add-legend.js';
import { explainEmpty } from '../../core/read/explain-empty.js';
import { slicePage } from '../../core/read/paging.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { filtersArgument } from '../../platform/filters.js';
import { computeGroups, type GroupRow } from './aggregate/compute-groups.js';
import { readGrouping, type Grouping } from './aggregate/groupings.js';
import { readMetrics } from './aggregate/metrics.js';

/** Periods in their order, then the largest group first. Ties are fixed, so that paging holds. */
function inReadingOrder(groups: GroupRow[], groupings: Grouping[]): GroupRow[] {
  const periods = groupings.filter(({ isPeriod }) => isPeriod);
  const when = (group: GroupRow): string =>
    periods.map(({ key }) => textAt(group, key) ?? '~').join();
  const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return groups.toSorted(
    (a, b) =>
      compare(when(a), when(b)) ||
      b.count - a.count ||
      compare(JSON.stringify(a), JSON.stringify(b)),
  );
}

export const aggregateRecords = defineOperation({
  name: 'aggregate_records',
  summary:
    'Count, sum, average or find the extremes of any entity, in total or by group. ' +
    'Use it instead of paging through rows to add them up.',
  toolset: 'records',
  effect: 'read',
  card: 'chart',
  example: { entity_name: 'Deals', group_by: 'stage' },
  input: {
    entity_name: entityName,
    filters_json: filtersArgument,
    group_by: z
      .array(z.string())
      .max(5)
      .default([])
      .describe('As in stage,closedAt:month. Periods: day, week, month, quarter, year'),
    metrics: z
      .array(z.string())
      .max(20)
      .default([])
      .describe('As in count,sum:amount,avg:amount,min:amount,max:closedAt'),
    ...paging(200),
  },
  async run(args, context) {
    const entity = args.entity_name;
    const [filters, groupings, metrics] = await Promise.all([
      prepareFilters(context, entity, args.filters_json),
      Promise.all(args.group_by.map((text) => readGrouping(context, entity, text))),
      readMetrics(context, entity, args.metrics),
    ]);
    const groups = await computeGroups(context, { entity, filters, groupings, metrics });
    if (groups.every(({ count }) => count === 0)) await explainEmpty(context, entity, { filters });
    await addLegend(context, entity, { filters }, [...groupings, ...metrics]);
    return slicePage(context, args, inReadingOrder(groups, groupings));
  },
});
