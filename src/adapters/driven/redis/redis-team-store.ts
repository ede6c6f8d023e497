import { RateLimiterRedis } from 'rate-limiter-flexible';
import { SEALED_JOURNAL_LIMITS } from '../../../domain/core/journal/journal-format.js';
import type { Logger } from '../../../domain/ports/logger.js';
import type { TeamStore } from '../../../domain/ports/team-store.js';
import { OpenMarks } from './open-marks.js';
import { RedisJournal, rewriteJournals } from './redis-journal.js';
import { digestOf, RedisLink } from './redis-link.js';
import { redisLocks } from './redis-locks.js';
import { everyValue, redisValues } from './redis-values.js';

export const REDIS_LIMITS = {
  /** How long a lock or an open change outlives a replica that was killed. */
  leaseMs: 8000,
  /** For a connection, and for each answer. */
  timeoutMs: 3000,
  journal: SEALED_JOURNAL_LIMITS,
};

export async function redisTeamStore(
  url: string,
  logger: Logger,
  limits = REDIS_LIMITS,
): Promise<TeamStore> {
  const link = new RedisLink(url, logger, limits.timeoutMs);
  await link.open();
  const marks = new OpenMarks(link, limits.leaseMs);
  const requests = new RateLimiterRedis({
    storeClient: link.redis,
    keyPrefix: 'requests',
    points: 0,
    duration: 60,
  });
  return {
    values: redisValues(link),
    locks: redisLocks(link, logger, limits.leaseMs),
    async countRequest(key) {
      const { consumedPoints, msBeforeNext } = await link.ask(() =>
        requests.penalty(digestOf(key)),
      );
      return { count: consumedPoints, msLeft: msBeforeNext };
    },
    journalOf: (caller, cipher) =>
      new RedisJournal(link, marks, { caller, cipher }, limits.journal),
    everyValue: () => everyValue(link),
    rewriteJournals: (rewrite) => rewriteJournals(link, rewrite),
    close() {
      marks.close();
      return link.close();
    },
  };
}
