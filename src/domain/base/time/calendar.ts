import { DateTime } from 'luxon';
import { invalidArgument } from '../errors.js';
import { fold } from '../text/names.js';
import { quote } from '../text/quote.js';
import { dailyOffsets, DAY_MS } from './daily-offsets.js';
import { readRelative, readSpan, type Reading } from './relative-times.js';

/** A whole day in the calendar's zone, or one instant. */
export interface Moment {
  isDay: boolean;
  /** The instant, or the first instant of the day. */
  start: DateTime<true>;
  /** Typed with `Z` or a zero offset, and not as a time on the local clock. */
  inUtc: boolean;
}

export const PERIODS = ['day', 'week', 'month', 'quarter', 'year'] as const;
export type Period = (typeof PERIODS)[number];

const PERIOD_FORMATS: Record<Period, string> = {
  day: 'yyyy-MM-dd',
  week: "kkkk-'W'WW",
  month: 'yyyy-MM',
  quarter: "yyyy-'Q'q",
  year: 'yyyy',
};

const DATE_AND_TIME = /^(\d{1,4})([-./])(\d{1,2})\2(\d{1,4})(?:(?:t|,?\s+)(\d{1,2}:.+))?$/;
const DAY_AND_CLOCK = /^(.{1,40}?),? (?:(?:at|о|об) )?(\d{1,2}:\d\d)$/;
const IN_UTC = /(?:z|[+-]00(?::?00)?)$/;
const SPELLINGS =
  'Write now, today, tomorrow, friday, next monday, end of month, +3d, +1w, +2h, +30m, a date (2027-01-25 or 25.01.2027) or an ISO time.';

export const toInstant = (time: DateTime<true>): string => time.toUTC().toISO();

/** A day's last second. A last millisecond could be rounded into the next day when stored. */
export function endOf({ isDay, start }: Moment): string {
  return toInstant(isDay ? start.endOf('day').startOf('second') : start);
}

/** Not 24 hours on: two days a year have 23 and 25. */
export function startOfNextDay({ start }: Moment): string {
  return toInstant(start.plus({ days: 1 }).startOf('day'));
}

/** Midnight UTC is how programs spell a bare date, so it keeps its date in every zone. */
export function dateOf({ inUtc, start }: Moment): string {
  const utc = start.toUTC();
  return (inUtc && utc.equals(utc.startOf('day')) ? utc : start).toISODate();
}

/** Reads and names days in one zone, whatever the zone of the process. */
export class Calendar {
  private readonly offsetOn: (day: number) => number;

  constructor(
    readonly now: Date,
    readonly zone: string,
  ) {
    this.offsetOn = dailyOffsets(zone);
  }

  /** `what` names the argument or field in the error. In the `past`, "monday" is the latest one. */
  read(text: string, what: string, { past = false } = {}): Moment {
    const typed = fold(text);
    const time =
      this.relative(typed, past) ?? this.dayAndClock(typed, past) ?? this.absolute(typed, what);
    if (!time?.at.isValid) {
      throw invalidArgument(`${what}: ${quote(text)} is not a date or a time.`, SPELLINGS);
    }
    const { isDay, at } = time;
    return { isDay, start: isDay ? at.startOf('day') : at, inUtc: !isDay && IN_UTC.test(typed) };
  }

  /** For a sentence: `2027-01-21 23:59`. */
  clockTime(ms: number): string {
    return this.fromIso(new Date(ms).toISOString()).toFormat('yyyy-MM-dd HH:mm');
  }

  /** What the zone's clocks show at an instant, as if that were UTC. Both are in milliseconds. */
  wallClock(ms: number): number {
    const day = Math.floor(ms / DAY_MS);
    const offset = this.offsetOn(day);
    const isSteady = offset === this.offsetOn(day + 1);
    return ms + (isSteady ? offset : DateTime.fromMillis(ms, this.options).offset) * 60_000;
  }

  /** As the zone's clocks show it, with their offset: `2027-01-21T23:59+02:00`. */
  local(instant = this.now.toISOString()): string {
    return this.fromIso(instant).toFormat("yyyy-MM-dd'T'HH:mmZZ");
  }

  /** Moves instants by a span such as `+3d`. Whole days keep the time on the clock. */
  shifter(text: string, what: string): (instant: string) => string {
    const span = readSpan(fold(text).replace(/^\d/, '+$&'));
    if (!span)
      throw invalidArgument(
        `${what}: ${quote(text)} is no span of time.`,
        'Write +3d, +3wd for working days, -1w or +2h.',
      );
    return (instant) => span.from(this.fromIso(instant)).toJSDate().toISOString();
  }

  periodOf(moment: Moment, period: Period, dateOnly: boolean): string {
    const time = dateOnly ? this.fromIso(dateOf(moment)) : moment.start;
    return time.toFormat(PERIOD_FORMATS[period]);
  }

  /** Every period from the first of these to the last. Nothing, if there are more than `most`. */
  periodsBetween(names: string[], period: Period, most: number): string[] | undefined {
    const [format, last] = [PERIOD_FORMATS[period], names.at(-1)];
    const all = names.slice(0, 1);
    const start = DateTime.fromFormat(all[0] ?? '', format, { ...this.options, zone: 'utc' });
    while (all.at(-1) !== last && all.length <= most)
      all.push(start.plus({ [period]: all.length }).toFormat(format));
    return all.length <= most ? all : undefined;
  }

  private get options(): { zone: string; locale: string } {
    // Naming a locale spares luxon a slow look at the system's.
    return { zone: this.zone, locale: 'en-US' };
  }

  private fromIso(iso: string): DateTime<true> | DateTime<false> {
    return DateTime.fromISO(iso, this.options);
  }

  private relative(typed: string, past: boolean): Reading | undefined {
    // Most texts are dates, and an import reads thousands of them.
    return /^\d+[-./]/.test(typed)
      ? undefined
      : readRelative(typed, DateTime.fromJSDate(this.now, this.options), past);
  }

  /** As in "tomorrow 15:00" and "завтра о 9:30". */
  private dayAndClock(typed: string, past: boolean): Reading | undefined {
    const [, name = '', clock = ''] = DAY_AND_CLOCK.exec(typed) ?? [];
    const day = this.relative(name, past);
    if (!day?.isDay || !day.at.isValid) return undefined;
    return { isDay: false, at: this.fromIso(`${day.at.toISODate()}T${clock.padStart(5, '0')}`) };
  }

  private absolute(typed: string, what: string): Reading | undefined {
    const [, first = '', separator = '', second = '', third = '', time] =
      DATE_AND_TIME.exec(typed) ?? [];
    const date = isoDate([first, second, third], separator, what);
    if (date === undefined) return undefined;
    const clock = time?.toUpperCase().replace(/\s/g, '').replace(/^\d:/, '0$&');
    // Luxon takes any year and any offset, but these are slips of the finger.
    if (date.startsWith('0') || /[+-](1[5-9]|[2-9]\d)(:?\d\d)?$/.test(clock ?? ''))
      return undefined;
    return { isDay: !clock, at: this.fromIso(clock ? `${date}T${clock}` : date) };
  }
}

function isoDate(
  [first, second, third]: [string, string, string],
  separator: string,
  what: string,
): string | undefined {
  const iso = (year: string, month: string, day: string): string =>
    `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  if (first.length === 4) return iso(first, second, third);
  if (third.length !== 4) return undefined;
  const [dayFirst, monthFirst] = [iso(third, second, first), iso(third, first, second)];
  // Nobody writes the month first with dots; with slashes and dashes both orders are in use.
  if (separator === '.' || Number(first) > 12 || dayFirst === monthFirst) return dayFirst;
  if (Number(second) > 12) return monthFirst;
  throw invalidArgument(
    `${what}: "${[first, second, third].join(separator)}" can mean ${dayFirst} or ${monthFirst}.`,
    'Write the one you mean with the year first.',
  );
}
