import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { invalidArgument } from '../../../domain/base/errors.js';
import { quote } from '../../../domain/base/text/quote.js';

function pathOfUrl(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    throw invalidArgument(`${quote(url)} is not the URL of a local file.`, 'Give a plain path.');
  }
}

/** A path as people paste it: in Windows' quotes, as a file URL, or from the home folder. */
export function absolutePath(typed: string): string {
  const bare = typed.trim().replace(/^"(.*)"$/s, '$1');
  return bare.startsWith('file://')
    ? pathOfUrl(bare)
    : resolve(bare.replace(/^~(?=$|[\\/])/, homedir));
}

/** With links resolved, as far as the path exists. */
export async function realPath(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await realPath(dirname(path)), basename(path)),
  );
}
