import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';

/** A holder keeps its lock fresh, so only that of a killed process gets this old. */
const STALE_MS = 10_000;
/** About two minutes in all: longer than a holder's own request can take by default. */
const PATIENCE = { retries: 600, minTimeout: 20, maxTimeout: 200, factor: 1.3 };

const makeFolderOf = (path: string): Promise<unknown> =>
  mkdir(dirname(path), { recursive: true, mode: 0o700 });

/** A reader sees the old text or the new, and only the owner can read either. */
export async function writePrivately(path: string, text: string): Promise<void> {
  await makeFolderOf(path);
  await writeFileAtomic(path, text, { mode: 0o600 });
}

/** Gives the function that unlocks. */
export async function lockPath(path: string): Promise<() => Promise<void>> {
  await makeFolderOf(path);
  const release = await lock(path, {
    realpath: false,
    stale: STALE_MS,
    retries: PATIENCE,
    // The default throws from a timer, which would end the process when a laptop wakes up.
    onCompromised: () => undefined,
  });
  return () => release().catch(() => undefined);
}
