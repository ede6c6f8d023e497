import { rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { SEALED_JOURNAL_LIMITS } from '../../../domain/core/journal/journal-format.js';
import type { TeamStore } from '../../../domain/ports/team-store.js';
import { fileLocks } from './file-locks.js';
import { JournalFolder } from './journal-folder.js';
import { isOlder, namesIn, removeIfOlder } from './old-files.js';
import { digestOf, ValueFolder } from './value-folder.js';

const SWEEP_EVERY_MS = 600_000;
const JOURNAL_MS = SEALED_JOURNAL_LIMITS.days * 86_400_000;

/** A journal prunes itself at each change, which a caller who has left no longer makes. */
async function removeIfAbandoned(journal: string): Promise<void> {
  if (!(await isOlder(journal, JOURNAL_MS))) return;
  for (const name of await namesIn(journal)) await removeIfOlder(join(journal, name), JOURNAL_MS);
  // This fails, as it should, if anything is left.
  await rmdir(journal);
}

/** Several processes may share one home. Each of them counts requests by itself. */
export function homeTeamStore(home: string): TeamStore {
  const team = join(home, 'team');
  const journals = join(team, 'journals');
  const locks = fileLocks(team);
  const values = new ValueFolder(join(team, 'values'), locks);
  const requests = new RateLimiterMemory({ points: 0, duration: 60 });

  async function sweep(): Promise<void> {
    await values.sweep();
    for (const name of await namesIn(journals))
      await removeIfAbandoned(join(journals, name)).catch(() => undefined);
  }

  let swept = sweep();
  const timer = setInterval(() => {
    swept = swept.then(sweep);
  }, SWEEP_EVERY_MS).unref();

  return {
    values,
    locks,
    async countRequest(key) {
      const { consumedPoints, msBeforeNext } = await requests.penalty(digestOf(key));
      return { count: consumedPoints, msLeft: msBeforeNext };
    },
    journalOf: (caller, cipher) =>
      new JournalFolder(join(journals, digestOf(caller)), SEALED_JOURNAL_LIMITS, cipher),
    everyValue: () => values.everyValue(),
    async rewriteJournals(rewrite) {
      // The sweep removes files, too.
      await swept;
      let isWhole = true;
      for (const name of await namesIn(journals))
        isWhole = (await new JournalFolder(join(journals, name)).rewrite(rewrite)) && isWhole;
      return isWhole;
    },
    async close() {
      clearInterval(timer);
      await swept;
    },
  };
}
