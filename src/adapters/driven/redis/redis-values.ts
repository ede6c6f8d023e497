import type { SharedValues, TeamStore } from '../../../domain/ports/team-store.js';
import { digestOf, type RedisLink } from './redis-link.js';

const keyOf = (key: string): string => `value:${digestOf(key)}`;

/** Redis takes only a whole number above zero. */
const msOf = (seconds: number): number => Math.max(1, Math.ceil(seconds * 1000));

export function redisValues(link: RedisLink): SharedValues {
  return {
    get: async (key) => (await link.ask((redis) => redis.get(keyOf(key)))) ?? undefined,
    async set(key, value, seconds) {
      await link.ask((redis) => redis.set(keyOf(key), value, 'PX', msOf(seconds)));
    },
    add: async (key, value, seconds) =>
      (await link.ask((redis) => redis.set(keyOf(key), value, 'PX', msOf(seconds), 'NX'))) === 'OK',
    async remove(key) {
      await link.ask((redis) => redis.del(keyOf(key)));
    },
  };
}

export async function* everyValue(link: RedisLink): ReturnType<TeamStore['everyValue']> {
  for await (const key of link.keys('value:*')) {
    const [value, ms] = await link.ask((redis) => Promise.all([redis.get(key), redis.pttl(key)]));
    if (value !== null && ms > 0) yield { value, seconds: ms / 1000 };
  }
}
