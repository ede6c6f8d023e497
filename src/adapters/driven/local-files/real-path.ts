import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path as people paste it: in Windows' quotes, as a file URL, or from the home folder. */
export function absolutePath(typed: string): string {
  const bare = typed.trim().replace(/^"(.*)"$/s, '$1');
  return bare.startsWith('file://')
    ? fileURLToPath(bare)
    : resolve(bare.replace(/^~(?=$|[\\/])/, homedir));
}

/** With links resolved, as far as the path exists. */
export async function realPath(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await realPath(dirname(path)), basename(path)),
  );
}
