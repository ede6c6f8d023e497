import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Calendar, dateOf, endOf, startOfNextDay } from '../../../src/domain/base/time/calendar.js';
import { holds } from '../../support/seeded.js';

// Half past midnight on the 21st in Kyiv, and still the 20th in UTC.
const kyiv = new Calendar(new Date('2027-01-20T22:30:00Z'), 'Europe/Kyiv');
const read = (text) => kyiv.read(text, 'deadline');

test.each([
  ['today', '2027-01-21T21:59:59.000Z'],
  [' Завтра ', '2027-01-22T21:59:59.000Z'],
  ['tomorrow 15:00', '2027-01-22T13:00:00.000Z'],
  ['Завтра о 9:30', '2027-01-22T07:30:00.000Z'],
  ['+66d at 12:00', '2027-03-28T09:00:00.000Z'],
  ['+3d', '2027-01-24T21:59:59.000Z'],
  ['+2h', '2027-01-21T00:30:00.000Z'],
  ['+30m', '2027-01-20T23:00:00.000Z'],
  ['2027-07-01', '2027-07-01T20:59:59.000Z'],
  ['3.4.2027', '2027-04-03T20:59:59.000Z'],
  ['25/01/2027', '2027-01-25T21:59:59.000Z'],
  ['01/25/2027', '2027-01-25T21:59:59.000Z'],
  ['25.01.2027 9:30', '2027-01-25T07:30:00.000Z'],
  ['2027-01-25T09:30', '2027-01-25T07:30:00.000Z'],
  ['2027-01-25T09:30:00-05:00', '2027-01-25T14:30:00.000Z'],
  ['2027-01-25t09:30:00z', '2027-01-25T09:30:00.000Z'],
])('%s ends at %s', (text, instant) => {
  expect(endOf(read(text))).toBe(instant);
});

test.each([
  '2027',
  '20270125',
  '2027-02-30',
  '25.01.27',
  'soon',
  '0027-01-25',
  '2027-01-25T10:00:00+25:00',
  '+2h 10:00',
  'today 25:00',
  '2027-01-25T25:00',
])('%s is refused', (text) => {
  expect(() => read(text)).toThrow(/deadline: .* is not a date/);
});

test('a date that can be read two ways names both', () => {
  expect(() => read('03/04/2027')).toThrow('2027-04-03 or 2027-03-04');
});

test.each([
  ['2027-03-28', 23],
  ['2027-10-31', 25],
])('%s has %i hours', (day, hours) => {
  expect((Date.parse(startOfNextDay(read(day))) - read(day).start.toMillis()) / 3_600_000).toBe(
    hours,
  );
});

test('a date keeps its date in every zone and spelling', () => {
  const day = fc.date({
    min: new Date('2015-01-01'),
    max: new Date('2037-01-01'),
    noInvalidDate: true,
  });
  const zone = fc.constantFrom(
    'Europe/Kyiv',
    'America/Los_Angeles',
    'Pacific/Kiritimati',
    'America/Santiago',
  );
  holds(
    fc.property(day, zone, (date, name) => {
      const iso = date.toISOString().slice(0, 10);
      for (const text of [iso, iso.split('-').reverse().join('.'), `${iso}T00:00:00.000Z`]) {
        expect(dateOf(new Calendar(date, name).read(text, 'x'))).toBe(iso);
      }
    }),
  );
});

test('a local time keeps its date even when it falls on midnight UTC', () => {
  const newYork = new Calendar(new Date('2027-01-25T22:00:00Z'), 'America/New_York');
  for (const text of ['2027-01-25 19:00', '2027-01-25T19:00:00-05:00', '+2h']) {
    expect(dateOf(newYork.read(text, 'x'))).toBe('2027-01-25');
  }
  expect(dateOf(newYork.read('2027-01-26T00:00:00+00:00', 'x'))).toBe('2027-01-26');
});
