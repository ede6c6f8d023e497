import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Turns } from '../../../domain/base/turns.js';
import type { Locks } from '../../../domain/ports/locks.js';
import { cannotWrite } from './stored-file.js';

/** Within one process, waiting needs no polling. */
const turns = new Turns();

async function lockFile(
  path: string,
  until: AbortSignal | undefined,
): Promise<() => Promise<void>> {
  const { lockPath } = await import('./disk-writes.js');
  return lockPath(path, until).catch((error: unknown) => {
    // A home that cannot be written holds no journal either, and is no reason to refuse a record's write.
    if (until && !until.aborted) return async () => undefined;
    throw cannotWrite(`${path}.lock`, error);
  });
}

export function fileLocks(home: string): Locks {
  return {
    hold(name, work, until) {
      const path = join(
        home,
        'locks',
        createHash('sha256').update(name).digest('hex').slice(0, 16),
      );
      const locked = async (): ReturnType<typeof work> => {
        const unlock = await lockFile(path, until);
        try {
          return await work();
        } finally {
          await unlock();
        }
      };
      return turns.hold(path, locked, until);
    },
  };
}
