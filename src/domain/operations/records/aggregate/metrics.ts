import Big from 'big.js';
import { invalidArgument } from '../../../base/errors.js';
import { valueAt, type Json, type JsonObject } from '../../../base/json.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { isNumber, isTime } from '../../../platform/field-kinds.js';
import { singleValuedField } from './groupings.js';

const FUNCTIONS = ['sum', 'avg', 'min', 'max'] as const;
const AVERAGE_DECIMALS = 6;

export interface Metric {
  /** Its key in the answer, such as `sum_amount`. */
  key: string;
  fn: (typeof FUNCTIONS)[number];
  path: string;
  isTime: boolean;
}

async function readMetric(context: ReadContext, entity: string, text: string): Promise<Metric> {
  const [name = '', path, ...rest] = text.split(':').map((part) => part.trim());
  const fn = FUNCTIONS.find((known) => known === name.toLowerCase());
  if (!fn || !path || rest.length > 0) {
    throw invalidArgument(
      `metrics cannot be read at ${quote(text)}.`,
      'Write count, or sum, avg, min or max with a field, as in sum:amount.',
    );
  }
  const field = await singleValuedField(context, entity, path);
  if (!isNumber(field) && !(isTime(field) && (fn === 'min' || fn === 'max'))) {
    throw invalidArgument(
      `${text} cannot be computed: ${path} is ${field.type}.`,
      'sum and avg take a number field; min and max also take a date.',
    );
  }
  return { key: `${fn}_${path}`, fn, path, isTime: isTime(field) };
}

/** Every group has its count, so `count` adds no metric. */
export function readMetrics(
  context: ReadContext,
  entity: string,
  texts: string[],
): Promise<Metric[]> {
  const computed = texts.filter((text) => text.toLowerCase() !== 'count');
  return Promise.all(computed.map((text) => readMetric(context, entity, text)));
}

/** One metric of one group. Decimals are exact, and empty values are skipped, as in SQL. */
export class Tally {
  private seen = 0;
  private sum = new Big(0);
  private extreme: { rank: number; value: Json } | undefined;

  constructor(readonly metric: Metric) {}

  add(row: JsonObject): void {
    const { fn, path, isTime } = this.metric;
    const value = valueAt(row, ...path.split('.'));
    // A numeric column may arrive as text.
    if (typeof value !== 'number' && typeof value !== 'string') return;
    this.seen += 1;
    if (fn === 'sum' || fn === 'avg') {
      this.sum = this.sum.plus(value);
      return;
    }
    const rank = (isTime ? new Date(value).getTime() : Number(value)) * (fn === 'min' ? -1 : 1);
    if (!this.extreme || rank > this.extreme.rank) {
      this.extreme = { rank, value: isTime ? value : Number(value) };
    }
  }

  result(): Json {
    if (this.metric.fn === 'sum') return this.sum.toNumber();
    if (this.seen === 0) return null;
    return this.extreme?.value ?? this.sum.div(this.seen).round(AVERAGE_DECIMALS).toNumber();
  }
}
