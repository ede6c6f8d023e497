import { describe, expect, test } from '@jest/globals';
import { setTimeout } from 'node:timers/promises';
import { fileLocks } from '../../src/adapters/driven/home-files/file-locks.js';
import { memoryLocks } from '../../src/adapters/driven/memory/memory-locks.js';
import { useFolders } from '../../test/support/programs.js';

import { ifRedis, useRedis } from './team-stores.js';

const newFolder = useFolders();
const redis = useRedis();

describe.each([
  ['memory', () => memoryLocks()],
  ['file', () => fileLocks(newFolder())],
  ...ifRedis(['Redis', async () => (await redis.open()).locks]),
])('Locks: %s', (_name, make) => {
  test('one name has one holder at a time', async () => {
    const locks = await make();
    let count = 0;
    const increment = async () => {
      count = await setTimeout(5, count + 1);
    };
    await Promise.all([1, 2, 3, 4].map(() => locks.hold('a', increment)));
    expect(count).toBe(4);
  });

  test('another name is free meanwhile, and a failure lets go', async () => {
    const locks = await make();
    await expect(locks.hold('a', () => Promise.reject(new Error('no')))).rejects.toThrow('no');
    expect(await locks.hold('a', () => locks.hold('b', async () => 7))).toBe(7);
  });
});
