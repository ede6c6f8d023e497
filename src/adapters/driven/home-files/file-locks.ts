import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Locks } from '../../../domain/ports/locks.js';
import { cannotWrite } from './stored-file.js';

export function fileLocks(home: string): Locks {
  return {
    async hold(name, work) {
      const { lockPath } = await import('./disk-writes.js');
      const path = join(
        home,
        'locks',
        createHash('sha256').update(name).digest('hex').slice(0, 16),
      );
      const unlock = await lockPath(path).catch((error: unknown) => {
        throw cannotWrite(`${path}.lock`, error);
      });
      try {
        return await work();
      } finally {
        await unlock();
      }
    },
  };
}
