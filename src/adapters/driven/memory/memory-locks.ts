import pLimit, { type LimitFunction } from 'p-limit';
import type { Locks } from '../../../domain/ports/locks.js';

/** Holds within this process alone. */
export function memoryLocks(): Locks {
  const queues = new Map<string, LimitFunction>();
  return {
    hold(name, work) {
      const queue = queues.get(name) ?? pLimit(1);
      queues.set(name, queue);
      return queue(work);
    },
  };
}
