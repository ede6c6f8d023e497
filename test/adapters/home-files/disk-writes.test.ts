import { expect, test } from '@jest/globals';
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { lockPath } from '../../../src/adapters/driven/home-files/disk-writes.js';
import { useFolders } from '../../support/programs.js';

const newFolder = useFolders();

test("a killed process's lock passes to one waiter at a time", async () => {
  let most = 0;
  for (let round = 0; round < 15; round += 1) {
    const path = join(newFolder(), 'a');
    mkdirSync(`${path}.lock`);
    utimesSync(`${path}.lock`, 1, 1);
    let holders = 0;
    const hold = async (delay) => {
      for (let turn = 0; turn < delay; turn += 1) await setImmediate();
      const unlock = await lockPath(path);
      most = Math.max(most, ++holders);
      await setTimeout(5);
      holders -= 1;
      await unlock();
    };
    await Promise.all([0, 1, 2, 3, 4].map(hold));
  }
  expect(most).toBe(1);
}, 30_000);

test('a lock that can never be taken fails without the long wait', async () => {
  const path = join(newFolder(), 'a');
  writeFileSync(`${path}.lock`, '');
  utimesSync(`${path}.lock`, 1, 1);
  // Windows reports a file as an absent folder, and so as a lock that is held.
  if (process.platform !== 'win32')
    await expect(lockPath(path)).rejects.toMatchObject({ code: 'ENOTDIR' });
});
