import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { idOf, isJsonObject, omitKeys, textAt, type Json } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import { entityName, paging } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { addLegend } from '../../core/presentation/add-legend.js';
import { explainEmpty } from '../../core/read/explain-empty.js';
import { slicePage } from '../../core/read/paging.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { textsOf } from '../../core/read/titles.js';
import { filtersArgument } from '../../platform/filters.js';
import { readOrder, type Order } from '../../platform/order.js';
import { computeGroups, type GroupRow } from './aggregate/compute-groups.js';
import { readGrouping, type Grouping } from './aggregate/groupings.js';
import { readMetrics } from './aggregate/metrics.js';

/** Periods in their order, then the largest group first. Ties are fixed, so that paging holds. */
function inReadingOrder(groups: GroupRow[], groupings: Grouping[]): GroupRow[] {
  const periods = groupings.filter(({ period }) => period);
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

/** A relation sorts by its title. */
function sortValue(value: Json | undefined): string | number | undefined {
  if (isJsonObject(value))
    return textsOf(Object.values(omitKeys(value, ['id']))[0])[0] ?? idOf(value);
  return typeof value === 'boolean' ? Number(value) : typeof value === 'object' ? undefined : value;
}

/** Groups with no value come last in either direction, so that "the highest" have one. */
function inAskedOrder(groups: GroupRow[], order: Order[], language: string): GroupRow[] {
  const collator = new Intl.Collator(language, { numeric: true });
  const compare = (a: GroupRow, b: GroupRow, { field, order: direction }: Order): number => {
    const [first, second] = [sortValue(a[field]), sortValue(b[field])];
    if (first === undefined || second === undefined)
      return Number(first === undefined) - Number(second === undefined);
    const sign = Number(first) - Number(second);
    return (
      (direction === 'asc' ? 1 : -1) *
      (Number.isNaN(sign) ? collator.compare(`${first}`, `${second}`) : sign)
    );
  };
  return groups.toSorted((a, b) => order.reduce((sign, by) => sign || compare(a, b, by), 0));
}

function assertKeysExist(order: Order[], keys: string[]): void {
  const stranger = order.find(({ field }) => !keys.includes(field));
  if (stranger)
    throw invalidArgument(
      `order_by names ${quote(stranger.field)}, which the groups do not have.`,
      `Use one of: ${keys.join(', ')}.`,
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
    order_by: z.string().max(500).transform(readOrder).optional().describe('As in sum_amount:desc'),
    ...paging(200),
  },
  async run(args, context) {
    const entity = args.entity_name;
    const [filters, groupings, metrics] = await Promise.all([
      prepareFilters(context, entity, args.filters_json),
      Promise.all(args.group_by.map((text) => readGrouping(context, entity, text))),
      readMetrics(context, entity, args.metrics),
    ]);
    const order = args.order_by ?? [];
    assertKeysExist(order, ['count', ...[...groupings, ...metrics].map(({ key }) => key)]);
    const groups = await computeGroups(context, { entity, filters, groupings, metrics });
    if (groups.every(({ count }) => count === 0)) await explainEmpty(context, entity, { filters });
    await addLegend(context, entity, { filters }, [...groupings, ...metrics]);
    const usual = inReadingOrder(groups, groupings);
    return slicePage(
      context,
      args,
      order.length > 0 ? inAskedOrder(usual, order, context.language) : usual,
    );
  },
});
