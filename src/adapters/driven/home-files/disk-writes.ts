import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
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

async function lockAtOnce(path: string): Promise<Unlock> {
  const release = await lock(path, {
    realpath: false,
    stale: STALE_MS,
    // The default throws from a timer, which would end the process when a laptop wakes up.
    onCompromised: () => undefined,
  });
  return () => release().catch(() => undefined);
}

/** One try at a time: of two that find a lock stale, the slower would remove the other's new one. */
async function tryInTurn(path: string): Promise<Unlock> {
  const endTurn = await lockAtOnce(`${path}.turn`);
  try {
    return await lockAtOnce(path);
  } finally {
    await endTurn();
  }
}

export async function lockPath(path: string): Promise<Unlock> {
  await makeFolderOf(path);
  for (let tries = 1, faults = 0; ; tries += 1) {
    try {
      return await tryInTurn(path);
    } catch (error) {
      faults = held.safeParse(error).success ? 0 : faults + 1;
      if (tries >= MOST_TRIES || faults >= MOST_FAULTS) throw error;
      await sleep(Math.min(20 * 1.3 ** tries, 200) * (0.5 + Math.random()));
    }
  }
}
