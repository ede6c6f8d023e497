import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import { decodeText } from '../../../domain/base/text/decode.js';
import type { Bookshelf, Shelf } from '../../../domain/ports/bookshelf.js';
import { absolutePath } from './real-path.js';

const MAX_FILES = 2000;
const MAX_FILE_BYTES = 1_000_000;

/** Links are not followed, so that nothing outside the folder is read. */
async function markdownIn(root: string, folder: string): Promise<string[]> {
  const entries = (await readdir(join(root, folder), { withFileTypes: true })).filter(
    ({ name }) => !/^\.|^node_modules$/.test(name),
  );
  const found = entries.map(async (entry) => {
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    if (entry.isDirectory()) return markdownIn(root, path);
    return entry.isFile() && /\.(md|markdown)$/i.test(path) ? [path] : [];
  });
  return (await Promise.all(found)).flat();
}

async function readAll(root: string, paths: string[]): Promise<{ path: string; text: string }[]> {
  if (paths.length > MAX_FILES) throw new Error(`it has more than ${MAX_FILES} Markdown files`);
  const files = [];
  for (const path of paths) {
    if ((await stat(join(root, path))).size > MAX_FILE_BYTES)
      throw new Error(`${path} is over ${MAX_FILE_BYTES} bytes`);
    files.push({ path, text: decodeText(await readFile(join(root, path)), path) });
  }
  return files;
}

async function readManual(root: string): ReturnType<typeof readAll> {
  const folders = (await readdir(root)).filter((name) => name === 'docs' || name === 'skills');
  const paths = await Promise.all(folders.map((folder) => markdownIn(root, folder)));
  return readAll(root, ['README.md', ...paths.flat()]);
}

export async function readShelf(
  shelf: Shelf,
  packageRoot: string,
  docsFolder: string | undefined,
): ReturnType<Bookshelf['read']> {
  if (shelf === 'manual') return readManual(packageRoot);
  if (docsFolder === undefined) return undefined;
  try {
    const root = absolutePath(docsFolder);
    return await readAll(root, await markdownIn(root, ''));
  } catch (error) {
    throw new SuppaError(
      'invalid_setting',
      `SUPPA_DOCS_DIR cannot be searched: ${messageOf(error).replace(/\.$/, '')}.`,
      'Set it to a folder of Markdown files.',
    );
  }
}
