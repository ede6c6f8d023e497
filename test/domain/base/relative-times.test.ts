import { expect, test } from '@jest/globals';
import { Calendar, dateOf, endOf } from '../../../src/domain/base/time/calendar.js';

// A Wednesday.
const calendar = new Calendar(new Date('2027-01-20T10:00:00Z'), 'Europe/Kyiv');

test.each([
  ['+1w', '2027-01-27'],
  ['in 3 days', '2027-01-23'],
  ['через тиждень', '2027-01-27'],
  ['2 дні тому', '2027-01-18'],
  ['Friday', '2027-01-22'],
  ['wednesday', '2027-01-20'],
  ['до пʼятниці', '2027-01-22'],
  ['у понеділок', '2027-01-25'],
  ['next monday', '2027-01-25'],
  ['next friday', '2027-01-29'],
  ['наступної середи', '2027-01-27'],
  ['last friday', '2027-01-15'],
  ['end of month', '2027-01-31'],
  ['до кінця місяця', '2027-01-31'],
  ['end of next month', '2027-02-28'],
  ['кінець тижня', '2027-01-24'],
  ['start of the week', '2027-01-18'],
  ['післязавтра', '2027-01-22'],
])('%s is the day %s', (text, day) => {
  const moment = calendar.read(text, 'x');
  expect([moment.isDay, dateOf(moment)]).toEqual([true, day]);
});

test.each([
  ['now', '2027-01-20T10:00:00.000Z'],
  ['через 2 години', '2027-01-20T12:00:00.000Z'],
  ['next monday at 9:30', '2027-01-25T07:30:00.000Z'],
])('%s is the instant %s', (text, instant) =>
  expect(endOf(calendar.read(text, 'x'))).toBe(instant),
);

test.each(['next', 'next week', 'some friday', 'end of time', '+3x', 'in days days'])(
  '%s is refused',
  (text) => {
    expect(() => calendar.read(text, 'x')).toThrow('is not a date');
  },
);

test('where the past is meant, a weekday is the latest one', () => {
  expect(dateOf(calendar.read('з понеділка', 'x', { past: true }))).toBe('2027-01-18');
});

test('a shift by days keeps the time on the clock across a change of offset', () => {
  expect(calendar.shifter('+1w', 'x')('2027-03-25T16:00:00.000Z')).toBe('2027-04-01T15:00:00.000Z');
});
