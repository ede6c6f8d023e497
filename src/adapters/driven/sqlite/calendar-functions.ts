import type { Database } from '@sqlite.org/sqlite-wasm';
import { addOfTexts } from './text-functions.js';

const LONGEST_SERIES = 40_000;

/**
 * Stored times are those of the local clock, so the engine's thread gets a clock that shows the same,
 * and no zone. `'now'` is then local, and `'localtime'` changes nothing.
 */
export function stopClockAt(now: number): void {
  Date.now = () => now;
  for (const part of ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds'])
    Reflect.set(Date.prototype, `get${part}`, Reflect.get(Date.prototype, `getUTC${part}`));
}

function dayOf(text: string): Date {
  const [, month, day = '01'] = /^(\d{4}-\d\d)(?:-(\d\d)|$)/.exec(text) ?? [];
  const date = new Date(text === 'now' ? Date.now() : `${month ?? ''}-${day}`);
  if (text !== 'now' && date.getUTCDate() !== Number(day))
    throw new Error(`'${text}' is no date such as '2027-01-25'`);
  return date;
}

/** A JSON list with both ends, for `json_each`. */
function series(from: string, to: string, unit: 'day' | 'month'): string {
  const nameOf = (date: Date): string => date.toISOString().slice(0, unit === 'day' ? 10 : 7);
  const [date, last] = [new Date(nameOf(dayOf(from))), nameOf(dayOf(to))];
  const names: string[] = [];
  while (nameOf(date) <= last) {
    if (names.push(nameOf(date)) > LONGEST_SERIES)
      throw new Error(`a series has at most ${LONGEST_SERIES} ${unit}s`);
    if (unit === 'day') date.setUTCDate(date.getUTCDate() + 1);
    else date.setUTCMonth(date.getUTCMonth() + 1);
  }
  return JSON.stringify(names);
}

export function addCalendarFunctions(db: Database): void {
  addOfTexts(db, 'days', 2, (from, to) => series(from, to, 'day'));
  addOfTexts(db, 'months', 2, (from, to) => series(from, to, 'month'));
}
