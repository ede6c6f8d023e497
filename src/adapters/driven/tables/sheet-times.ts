import { DateTime } from 'luxon';
import { dailyOffsets, DAY_MS } from '../../../domain/base/time/daily-offsets.js';

const INSTANT = /^\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-]\d\d(:?\d\d)?)$/;
/** Excel has no days before 1900, and counts a 29 February in that year. */
const [FIRST_DAY, PAST_LAST_DAY] = [Date.UTC(1900, 2, 1), Date.UTC(10_000, 0, 1)];

export const fitsSheet = (time: Date): boolean =>
  time.getTime() >= FIRST_DAY && time.getTime() < PAST_LAST_DAY;

/** Turns instants into what one zone's clocks show, since a sheet's times have no zone. */
export class SheetTimes {
  private readonly offsetOn: (day: number) => number;

  constructor(private readonly zone: string) {
    this.offsetOn = dailyOffsets(zone);
  }

  /** A time that a date cell would not tell exactly stays text. */
  cell(text: string): Date | string {
    const instant = INSTANT.test(text) ? Date.parse(text) : NaN;
    if (Number.isNaN(instant)) return text;
    const offset = this.steadyOffset(instant) ?? this.onlyOffset(instant);
    if (offset === undefined) return this.at(instant).toISO() ?? text;
    const clock = new Date(instant + offset * 60_000);
    return Number.isInteger(offset) && fitsSheet(clock) ? clock : text;
  }

  private at(instant: number): DateTime {
    return DateTime.fromMillis(instant, { zone: this.zone, locale: 'en-US' });
  }

  /** Nothing near a change of the clocks. */
  private steadyOffset(instant: number): number | undefined {
    const day = Math.floor(instant / DAY_MS);
    const offset = this.offsetOn(day - 1);
    return offset === this.offsetOn(day + 2) ? offset : undefined;
  }

  /** Nothing in the hour that comes twice when clocks go back. */
  private onlyOffset(instant: number): number | undefined {
    const time = this.at(instant);
    return time.getPossibleOffsets().length > 1 ? undefined : time.offset;
  }
}
