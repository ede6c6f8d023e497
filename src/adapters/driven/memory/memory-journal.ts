import {
  eventText,
  headerText,
  JOURNAL_LIMITS,
  leastBytesOf,
} from '../../../domain/core/journal/journal-format.js';
import type { Journal, StoredChange } from '../../../domain/ports/journal.js';

/** It lasts only as long as its process, so it forgets by size alone. */
export function memoryJournal(limits = JOURNAL_LIMITS): Journal {
  const kept = new Map<string, { change: StoredChange; bytes: number }>();
  function prune(): void {
    let newerBytes = 0;
    for (const [id, { change, bytes }] of [...kept].reverse()) {
      if (newerBytes >= limits.bytes && !change.isOpen) kept.delete(id);
      newerBytes += Math.max(bytes, leastBytesOf(limits));
    }
  }
  return {
    async begin(header) {
      prune();
      const change = { header, events: [], isOpen: true };
      kept.set(header.id, { change, bytes: Buffer.byteLength(headerText(header)) });
    },
    async append(id, event) {
      const entry = kept.get(id);
      if (!entry) return;
      entry.change.events.push(event);
      entry.bytes += Buffer.byteLength(eventText(event));
      if (event.event === 'ended') delete entry.change.isOpen;
    },
    read: async (id) => kept.get(id)?.change,
    async *changes() {
      for (const { change } of [...kept.values()].reverse()) yield change;
    },
  };
}
