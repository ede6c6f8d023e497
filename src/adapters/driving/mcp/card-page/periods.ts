import { DateTime } from 'luxon';
import type { Json } from '../../../../domain/base/json.js';
import type { Locale } from './locale.js';

const PERIODS = ['day', 'week', 'month', 'quarter', 'year'] as const;

export type Period = (typeof PERIODS)[number];

/** The period of a key such as `closedAt_month`. */
export const periodOf = (key: string): Period | undefined =>
  PERIODS.find((period) => key.endsWith(`_${period}`));

/** In UTC, where every day is as long as the next. */
export function startOf(value: Json | undefined, period: Period): DateTime | undefined {
  if (typeof value !== 'string') return undefined;
  const start =
    period === 'quarter'
      ? DateTime.fromFormat(value, "yyyy-'Q'q", { zone: 'utc' })
      : DateTime.fromISO(value, { zone: 'utc' });
  return start.isValid ? start : undefined;
}

export function periodText(start: DateTime, period: Period, { tag }: Locale): string {
  const local = start.setLocale(tag);
  if (period === 'day') return local.toLocaleString(DateTime.DATE_MED);
  const formats = { week: "kkkk-'W'WW", month: 'LLL yyyy', quarter: "yyyy-'Q'q", year: 'yyyy' };
  return local.toFormat(formats[period]);
}
