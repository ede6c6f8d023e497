import { DateTime } from 'luxon';

export const DAY_MS = 86_400_000;

/** A zone's offset in minutes at the start of each UTC day. They are kept, since asking a zone is slow. */
export function dailyOffsets(zone: string): (day: number) => number {
  const offsets = new Map<number, number>();
  return (day) => {
    const offset =
      offsets.get(day) ?? DateTime.fromMillis(day * DAY_MS, { zone, locale: 'en-US' }).offset;
    offsets.set(day, offset);
    return offset;
  };
}
