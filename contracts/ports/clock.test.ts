import { describe, expect, test } from '@jest/globals';
import { systemClock } from '../../src/adapters/driven/system-clock/system-clock.js';
import { ManualClock } from '../../test/support/manual-clock.js';

describe.each([
  ['system', () => systemClock],
  ['manual', () => new ManualClock('2027-01-20T10:00:00Z')],
])('Clock: %s', (_name, make) => {
  test('time has moved on after a sleep', async () => {
    const clock = make();
    const before = clock.now().getTime();
    await clock.sleep(20);
    expect(clock.now().getTime()).toBeGreaterThan(before);
  });

  test("changing a date that it gave does not change the clock's time", () => {
    const clock = make();
    clock.now().setFullYear(1990);
    expect(clock.now().getFullYear()).toBeGreaterThan(2020);
  });

  test('a sleep ends when its signal is aborted', async () => {
    await expect(make().sleep(1e9, AbortSignal.abort())).rejects.toBeDefined();
  });
});
