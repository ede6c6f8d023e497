import { DateTime } from 'luxon';
import * as z from 'zod';

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

/** Documented: an id may be sent as text. */
export const idShape = z.union(
  [
    z.int(),
    z
      .string()
      .regex(/^\d{1,15}$/)
      .transform(Number),
  ],
  {
    error: 'expected an integer id',
  },
);

function parseIso(value: unknown): DateTime<true> | undefined {
  if (typeof value !== 'string' || !/^\d{4}-\d{2}-\d{2}/.test(value)) return undefined;
  const time = DateTime.fromISO(value.replace(' ', 'T'), { zone: 'utc', setZone: true });
  return time.isValid ? time : undefined;
}

/** One spelling in UTC, so that times compare as text. Assumed: no offset means UTC. */
export function toTimestamp(value: unknown): string | undefined {
  return parseIso(value)?.toJSDate().toISOString();
}

/** Like Postgres, a date column keeps the day as it was typed and drops the time. */
export function toDate(value: unknown): string | undefined {
  return parseIso(value)?.toISODate();
}
