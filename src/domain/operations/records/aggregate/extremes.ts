import { hasCode } from '../../../base/errors.js';
import type { Json, JsonObject } from '../../../base/json.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { where, type Filter } from '../../../platform/filters.js';
import { withTieBreak } from '../../../platform/order.js';
import { projectionOfPath } from '../../../platform/projection.js';
import { Tally, type Metric } from './metrics.js';

export const isExtreme = ({ fn }: Metric): boolean => fn === 'min' || fn === 'max';

/** Nothing, if the first row hides its value, as one does whose related record is deleted. */
async function extremeOf(
  { records }: ReadContext,
  entity: string,
  filters: Filter[],
  metric: Metric,
): Promise<Json | undefined> {
  const { path, fn } = metric;
  const query = {
    filters: [...filters, where(path, 'is not null')],
    fields: projectionOfPath(path),
    order: withTieBreak([{ field: path, order: fn === 'min' ? 'asc' : 'desc' }]),
  };
  const [first] = await records.search(entity, query, { limit: 1, offset: 0 });
  if (!first) return null;
  const tally = new Tally(metric);
  tally.add(first);
  return tally.result() ?? undefined;
}

/** Each is the first row of a sorted list. Nothing, where the tenant will not sort or filter so. */
export async function extremesOnTenant(
  context: ReadContext,
  entity: string,
  filters: Filter[],
  metrics: Metric[],
): Promise<(JsonObject & { count: number }) | undefined> {
  try {
    const [count, values] = await Promise.all([
      context.records.count(entity, { filters }),
      Promise.all(metrics.map((metric) => extremeOf(context, entity, filters, metric))),
    ]);
    if (values.includes(undefined)) return undefined;
    return { count, ...Object.fromEntries(metrics.map(({ key }, at) => [key, values[at]])) };
  } catch (error) {
    if (hasCode(error, 'tenant_refused')) return undefined;
    throw error;
  }
}
