import type { Journal, StoredChange } from '../../../domain/ports/journal.js';

export function memoryJournal(mostChanges = 200): Journal {
  const changes = new Map<string, StoredChange>();
  return {
    async begin(header) {
      changes.set(header.id, { header, events: [], isOpen: true });
      for (const [id, { isOpen }] of [...changes].slice(0, -mostChanges))
        if (!isOpen) changes.delete(id);
    },
    async append(id, event) {
      const change = changes.get(id);
      change?.events.push(event);
      if (change && event.event === 'ended') delete change.isOpen;
    },
    read: async (id) => changes.get(id),
    async *changes() {
      yield* [...changes.values()].reverse();
    },
  };
}
