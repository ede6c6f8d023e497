import { mkdirSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockSync } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';

/** A holder keeps its lock fresh, so only that of a killed process gets this old. */
const STALE_MS = 10_000;
/** About two minutes in all: longer than a holder's own request can take by default. */
const MOST_TRIES = 600;
/** Windows refuses for a moment a folder that is being removed. Any other fault will not pass. */
const MOST_FAULTS = 10;

const held = z.object({ code: z.literal('ELOCKED') });

const makeFolderOf = (path: string): Promise<unknown> =>
  mkdir(dirname(path), { recursive: true, mode: 0o700 });

/** A reader sees the old text or the new, and only the owner can read either. */
export async function writePrivately(path: string, text: string): Promise<void> {
  await makeFolderOf(path);
  await writeFileAtomic(path, text, { mode: 0o600 });
}

type Unlock = () => Promise<void>;

/** Synchronous, since a batch takes a lock for each row and this is several times as fast. */
function lockAtOnce(path: string, stale = STALE_MS): Unlock {
  const release = lockSync(path, {
    realpath: false,
    stale,
    update: STALE_MS / 3,
    // The default throws from a timer, which would end the process when a laptop wakes up.
    onCompromised: () => undefined,
  });
  return async () => {
    try {
      release();
    } catch {
      // It was taken for stale, and is somebody else's by now.
    }
  };
}

/** One try at a time: of two that find a lock stale, the slower would remove the other's new one. */
async function tryInTurn(path: string): Promise<Unlock> {
  const endTurn = lockAtOnce(`${path}.turn`);
  try {
    return lockAtOnce(path);
  } finally {
    await endTurn();
  }
}

export async function lockPath(path: string, until?: AbortSignal): Promise<Unlock> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  for (let tries = 1, faults = 0; ; tries += 1) {
    try {
      // The first try removes no stale lock, and so needs no turn.
      return tries === 1 ? lockAtOnce(path, Infinity) : await tryInTurn(path);
    } catch (error) {
      faults = held.safeParse(error).success ? 0 : faults + 1;
      if ((until ? until.aborted : tries >= MOST_TRIES) || faults >= MOST_FAULTS) throw error;
      await sleep(Math.min(20 * 1.3 ** tries, 200) * (0.5 + Math.random()));
    }
  }
}
