import { LRUCache } from 'lru-cache';
import type { Journal, StoredChange } from '../../../domain/ports/journal.js';

export function memoryJournal(mostChanges = 200): Journal {
  const changes = new LRUCache<string, StoredChange>({ max: mostChanges });
  return {
    begin: async (header) => void changes.set(header.id, { header, events: [] }),
    append: async (id, event) => void changes.peek(id)?.events.push(event),
    read: async (id) => changes.peek(id),
    async *changes() {
      yield* [...changes.values()];
    },
  };
}
