import type { DateTime } from 'luxon';

type Time = DateTime<true> | DateTime<false>;

export interface Reading {
  isDay: boolean;
  at: Time;
}

/** English, and the stem of a Ukrainian word in any of its cases. */
const WEEKDAYS = [
  /^(mon(day)?|понеділ\p{L}+|пн)$/u,
  /^(tue(s|sday)?|вівтор\p{L}+|вт)$/u,
  /^(wed(nesday)?|серед[аиу]|ср)$/u,
  /^(thu(rs|rsday)?|четвер\p{L}*|чт)$/u,
  /^(fri(day)?|п'?ятниц\p{L}+|пт)$/u,
  /^(sat(urday)?|субот\p{L}+|сб)$/u,
  /^(sun(day)?|неділ[яюі]|нд)$/u,
];

const UNITS = [
  ['minutes', /^(m|min|minutes?|хв|хвилин[уи]?)$/u],
  ['hours', /^(h|hours?|год|годин[уи]?)$/u],
  ['days', /^(d|days?|д|день|дні|дня|днів)$/u],
  ['weeks', /^(w|weeks?|тиждень|тижні|тижня|тижнів)$/u],
  ['months', /^(mo|months?|місяць|місяці|місяця|місяців)$/u],
] as const;

const PERIODS = [
  ['week', /^(week|тижня)$/u],
  ['month', /^(month|місяця)$/u],
  ['quarter', /^(quarter|кварталу)$/u],
  ['year', /^(year|року)$/u],
] as const;

const NAMED_DAYS = new Map(
  Object.entries({
    позавчора: -2,
    yesterday: -1,
    вчора: -1,
    учора: -1,
    today: 0,
    сьогодні: 0,
    tomorrow: 1,
    завтра: 1,
    післязавтра: 2,
  }),
);

const SIGNED = /^([+-]\d{1,4}) ?(\p{L}+)$/u;
const WORKING_DAYS =
  /^(?:(?:in|через|за) )?([+-]?\d{1,4}) ?(?:wd|(?:working|business) days?|рд|робоч\p{L}+ д\p{L}+)$/u;
const AHEAD = /^(?:in|через|за) (?:(\d{1,4}) |an? )?(\p{L}+)$/u;
const AGO = /^(?:(\d{1,4}) |an? )?(\p{L}+) (?:ago|тому)$/u;
const EDGE =
  /^(?:(end of|кін(?:ець|ця|ці))|start of|beginning of|почат(?:ок|ку)) (?:the )?(?:(\p{L}+) )?(\p{L}+)$/u;
const PREPOSITION = /^(?:on|by|until|since|у|в|до|з|від|на) /u;

export interface Span {
  /** Where it leads from a time. Whole days keep the time on the clock. */
  from: (time: Time) => Time;
  isWholeDays: boolean;
}

/** Monday to Friday. No holiday is known. */
function afterWorkingDays(time: Time, count: number): Time {
  let days = 0;
  for (let left = Math.abs(count); left > 0;) {
    days += Math.sign(count);
    if ((((time.weekday - 1 + days) % 7) + 7) % 7 < 5) left -= 1;
  }
  return time.plus({ days });
}

/** `+3d`, `+3wd`, `-1w`, `in 2 days`, `через тиждень`, `3 days ago`. */
export function readSpan(typed: string): Span | undefined {
  const [, days] = WORKING_DAYS.exec(typed) ?? [];
  if (days !== undefined)
    return { from: (time) => afterWorkingDays(time, Number(days)), isWholeDays: true };
  const ago = AGO.exec(typed);
  const [, amount = '1', word = ''] = SIGNED.exec(typed) ?? AHEAD.exec(typed) ?? ago ?? [];
  const [unit] = UNITS.find(([, spelling]) => spelling.test(word)) ?? [];
  return (
    unit && {
      from: (time) => time.plus({ [unit]: Number(amount) * (ago ? -1 : 1) }),
      isWholeDays: unit !== 'minutes' && unit !== 'hours',
    }
  );
}

/** How many weeks or months from this one a word such as "next" means. */
function stepOf(word: string): number | undefined {
  if (/^(next$|наступн)/u.test(word)) return 1;
  if (/^(last$|минул)/u.test(word)) return -1;
  return /^(this|це[йї]|цю|ця|цього|цієї)$/u.test(word) ? 0 : undefined;
}

/** Alone, the next such day, which may be today. With "next", "this" or "last", that day of that week. */
function weekday(typed: string, now: Time, looksBack: boolean): Time | undefined {
  const [name = '', which, ...rest] = typed.split(' ').reverse();
  const day = WEEKDAYS.findIndex((spelling) => spelling.test(name)) + 1;
  if (day === 0 || rest.length > 0) return undefined;
  if (which === undefined)
    return looksBack
      ? now.minus({ days: (now.weekday - day + 7) % 7 })
      : now.plus({ days: (day - now.weekday + 7) % 7 });
  const weeks = stepOf(which);
  return weeks === undefined ? undefined : now.plus({ weeks, days: day - now.weekday });
}

function edgeOfPeriod(typed: string, now: Time): Time | undefined {
  const [, end, which = 'this', word = ''] = EDGE.exec(typed) ?? [];
  const [[period] = [], step] = [
    PERIODS.find(([, spelling]) => spelling.test(word)),
    stepOf(which),
  ];
  if (period === undefined || step === undefined) return undefined;
  const within = now.plus({ [period]: step });
  return end === undefined ? within.startOf(period) : within.endOf(period);
}

/** A time that is named from `now`. `typed` is folded. `looksBack` makes a bare weekday the latest one. */
export function readRelative(typed: string, now: Time, looksBack: boolean): Reading | undefined {
  if (typed === 'now' || typed === 'зараз') return { isDay: false, at: now };
  const span = readSpan(typed);
  if (span) return { isDay: span.isWholeDays, at: span.from(now) };
  const words = typed.replace(PREPOSITION, '');
  const days = NAMED_DAYS.get(words);
  const at =
    days === undefined
      ? (weekday(words, now, looksBack) ?? edgeOfPeriod(words, now))
      : now.plus({ days });
  return at && { isDay: true, at };
}
