import { Mutex } from 'redis-semaphore';
import { SuppaError } from '../../../domain/base/errors.js';
import { Turns } from '../../../domain/base/turns.js';
import type { Locks } from '../../../domain/ports/locks.js';
import type { Logger } from '../../../domain/ports/logger.js';
import { digestOf, type RedisLink } from './redis-link.js';

/** Longer than a holder's own request can take by default. */
const LONGEST_WAIT_MS = 120_000;

/** The library renews from a timer, where a failure would end the process. The next renewal tries again. */
class PatientMutex extends Mutex {
  protected override _refresh(): Promise<boolean> {
    return super._refresh().catch(() => true);
  }
}

export function redisLocks(link: RedisLink, logger: Logger, leaseMs: number): Locks {
  /** Within one process, waiting needs no polling. */
  const turns = new Turns();

  async function acquire(name: string, until: AbortSignal | undefined): Promise<Mutex> {
    const mutex = new PatientMutex(link.redis, digestOf(name), {
      lockTimeout: leaseMs,
      refreshInterval: leaseMs / 4,
      acquireTimeout: until ? Infinity : LONGEST_WAIT_MS,
      retryInterval: 25,
      onLockLost: () =>
        logger.log('warn', 'A lock in Redis ran out while it was held, so two calls may overlap.'),
    });
    const isHeld = await link
      .ask(() => mutex.tryAcquire(until))
      .catch((error: unknown) => {
        until?.throwIfAborted();
        throw error;
      });
    if (isHeld) return mutex;
    throw new SuppaError(
      'conflict',
      `Another call has held a lock that this one needs for ${LONGEST_WAIT_MS / 60_000} minutes.`,
      'Call again once it has ended.',
    );
  }

  return {
    hold(name, work, until) {
      const locked = async (): ReturnType<typeof work> => {
        const mutex = await acquire(name, until);
        try {
          return await work();
        } finally {
          // The work is done, and a lock that cannot be given back runs out by itself.
          await mutex.release().catch(() => undefined);
        }
      };
      return turns.hold(name, locked, until);
    },
  };
}
