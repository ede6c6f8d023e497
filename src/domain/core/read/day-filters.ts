import { startOfNextDay, toInstant, type Moment } from '../../base/time/calendar.js';
import { allOf, anyOf, where, type Comparator, type Filter } from '../../platform/filters.js';

/** Compares a timestamp with a moment. A day stands for all its instants. */
export function compareWithMoment(field: string, comparator: Comparator, moment: Moment): Filter {
  const start = toInstant(moment.start);
  if (!moment.isDay) return where(field, comparator, start);
  const next = startOfNextDay(moment);
  switch (comparator) {
    case '=':
      return allOf(where(field, '>=', start), where(field, '<', next));
    case '!=':
      return anyOf(where(field, '<', start), where(field, '>=', next));
    case '<=':
      return where(field, '<', next);
    case '>':
      return where(field, '>=', next);
    default:
      return where(field, comparator, start);
  }
}
