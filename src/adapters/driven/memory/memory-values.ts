import QuickLRU from 'quick-lru';
import type { SharedValues } from '../../../domain/ports/team-store.js';

/** They last only as long as the process, and the least used make room for new ones. */
export function memoryValues(): SharedValues {
  const values = new QuickLRU<string, string>({ maxSize: 1000 });
  const set = (key: string, value: string, seconds: number): boolean =>
    values.set(key, value, { maxAge: seconds * 1000 }).has(key);
  return {
    get: async (key) => values.get(key),
    set: async (...entry) => void set(...entry),
    add: async (...entry) => !values.has(entry[0]) && set(...entry),
    remove: async (key) => void values.delete(key),
  };
}
