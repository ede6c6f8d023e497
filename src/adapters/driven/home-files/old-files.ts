import { readdir, rm, stat } from 'node:fs/promises';

/** None, if the folder is not there yet. */
export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

export const isOlder = async (path: string, ms: number): Promise<boolean> =>
  Date.now() - (await stat(path)).mtimeMs > ms;

export async function removeIfOlder(path: string, ms: number): Promise<void> {
  if (await isOlder(path, ms)) await rm(path, { force: true });
}
