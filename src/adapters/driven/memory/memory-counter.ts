import { RateLimiterMemory } from 'rate-limiter-flexible';
import type { RequestCounter } from '../../../domain/ports/team-store.js';

export function memoryCounter(): RequestCounter {
  const requests = new RateLimiterMemory({ points: 0, duration: 60 });
  return async (key) => {
    const { consumedPoints, msBeforeNext } = await requests.penalty(key);
    return { count: consumedPoints, msLeft: msBeforeNext };
  };
}
