import { afterAll, afterEach, beforeAll, describe } from '@jest/globals';
import { REDIS_LIMITS, redisTeamStore } from '../../src/adapters/driven/redis/redis-team-store.js';
import { MemoryLogger } from '../../test/support/memory-logger.js';
import { REDIS_SERVER, startRedis } from '../../test/support/redis.js';

export const describeRedis = REDIS_SERVER ? describe : describe.skip;

/** Leaves the row out of a table of adapters where there is no Redis. */
export const ifRedis = (row) => (REDIS_SERVER ? [row] : []);

/** One server for the file. Stores that `open` gives are replicas, and are closed after each test. */
export function useRedis() {
  let server;
  const stores = [];
  beforeAll(async () => {
    if (REDIS_SERVER) server = await startRedis();
  });
  afterEach(() => Promise.all(stores.splice(0).map((store) => store.close())));
  afterAll(() => server?.stop());
  return {
    url: () => server.url,
    async open({ url = server.url, logger = new MemoryLogger('info'), ...limits } = {}) {
      const store = await redisTeamStore(url, logger, { ...REDIS_LIMITS, ...limits });
      stores.push(store);
      return store;
    },
  };
}
