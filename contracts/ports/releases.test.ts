import { expect, test } from '@jest/globals';
import { ReleaseCache } from '../../src/adapters/driven/home-files/release-cache.js';
import { ManualClock } from '../../test/support/manual-clock.js';
import { useFolders } from '../../test/support/programs.js';

const newFolder = useFolders();
const HOUR = 3_600_000;

test('Releases: remembers an answer, asks again only after 6 hours, and outlives a failure', async () => {
  const clock = new ManualClock('2027-01-20T10:00:00Z');
  const answers = ['2.1.0', undefined, '2.2.0'];
  const ask = async () => answers.shift() ?? Promise.reject(new Error('offline'));
  const releases = new ReleaseCache(newFolder(), clock, ask);
  const seen = [await releases.lastKnown()];
  for (const hours of [0, 5.9, 0.2, 5.9, 0.2]) {
    clock.advance(hours * HOUR);
    await releases.checkIfDue();
    seen.push(`${await releases.lastKnown()}, ${answers.length} left`);
  }
  expect(seen).toEqual([
    undefined,
    '2.1.0, 2 left',
    '2.1.0, 2 left',
    '2.1.0, 1 left',
    '2.1.0, 1 left',
    '2.2.0, 0 left',
  ]);
});
