import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, createWriteStream, lstatSync, statSync } from 'node:fs';
import { access, constants, mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import paths from 'node:path';
import { pipeline } from 'node:stream/promises';
import { invalidArgument, messageOf, SuppaError } from '../../../domain/base/errors.js';
import { decodeText } from '../../../domain/base/text/decode.js';
import type { Bytes, Upload } from '../../../domain/ports/files-api.js';
import type { Destination, LocalFiles, SavedFile } from '../../../domain/ports/local-files.js';
import { numbered, safeName } from './file-names.js';
import { isInside, objectionTo } from './path-policy.js';
import { absolutePath, realPath } from './real-path.js';

export interface DiskLimits {
  roots: string[] | undefined;
  ownHome: string;
}

const exists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

function taken(path: string): SuppaError {
  return invalidArgument(
    `${path} exists already.`,
    'Give another output_path, or overwrite=true where the tool has it.',
  );
}

/** Claims a free name by creating it, so that two savers cannot pick the same one. */
async function claim(path: string, mayNumber: boolean): Promise<string> {
  for (let number = 0; ; number += 1) {
    const candidate = paths.join(paths.dirname(path), numbered(paths.basename(path), number));
    try {
      await writeFile(candidate, '', { flag: 'wx' });
      return candidate;
    } catch (error) {
      if (!exists(candidate)) throw error;
      if (!mayNumber) throw taken(path);
    }
  }
}

export class DiskFiles implements LocalFiles {
  /** With no limits, every path is allowed. */
  constructor(private readonly limits?: DiskLimits) {}

  async open(typed: string): Promise<Upload & { path: string }> {
    const path = await this.allowed(typed);
    const file = await access(path, constants.R_OK)
      .then(() => stat(path))
      .catch((error: unknown) => {
        throw invalidArgument(
          `${path} cannot be read: ${messageOf(error).split(',')[0] ?? ''}.`,
          'Give the full path of a file.',
        );
      });
    if (!file.isFile())
      throw invalidArgument(`${path} is not a file.`, 'Give the full path of a file.');
    const name = paths.basename(absolutePath(typed)).normalize('NFC');
    return {
      path,
      name,
      size: file.size,
      savedAt: file.mtimeMs,
      read: () => createReadStream(path),
    };
  }

  async folder(typed: string, { mayBeNew } = { mayBeNew: false }): Promise<string> {
    const path = await this.allowed(typed);
    if ((await stat(path).catch(() => undefined))?.isDirectory() ?? mayBeNew) return path;
    throw invalidArgument(`${path} is not a folder.`, 'Give the full path of a folder.');
  }

  async readText(typed: string, maxBytes: number): Promise<string> {
    const { path, size } = await this.open(typed);
    if (size > maxBytes)
      throw invalidArgument(`${path} is over the limit of ${maxBytes} bytes.`, 'Split it.');
    return decodeText(await readFile(path), path);
  }

  async save(
    { path: typed = paths.join(homedir(), 'Downloads', paths.sep), name, overwrite }: Destination,
    bytes: Bytes,
  ): Promise<SavedFile> {
    const given = await this.allowed(typed);
    let partial: string | undefined;
    try {
      const isFolder =
        /[\\/]"?$/.test(typed) ||
        statSync(given, { throwIfNoEntry: false })?.isDirectory() === true;
      const wanted = isFolder ? paths.join(given, safeName(name)) : given;
      if (!isFolder && !overwrite && exists(wanted)) throw taken(wanted);
      await mkdir(paths.dirname(wanted), { recursive: true });
      partial = paths.join(paths.dirname(wanted), `suppa-${randomUUID()}.part`);
      const output = createWriteStream(partial, { flags: 'wx' });
      // Otherwise an early failure would remove the file before it is made.
      await once(output, 'open');
      await pipeline(bytes, output);
      // A stranger's name never replaces a file, whatever `overwrite` says.
      const path = overwrite && !isFolder ? wanted : await claim(wanted, isFolder);
      await rename(partial, path);
      return { path, size: output.bytesWritten };
    } catch (error) {
      if (partial) await rm(partial, { force: true });
      if (error instanceof SuppaError) throw error;
      throw invalidArgument(
        `${given} cannot be written: ${messageOf(error)}`,
        'Give another output_path.',
      );
    }
  }

  async saveZip(
    to: Destination,
    entries: AsyncIterable<{ name: string; bytes: Bytes }>,
  ): Promise<SavedFile> {
    const { zip } = await import('./zip.js');
    return this.save(
      to,
      (async function* lazily() {
        yield* zip(entries);
      })(),
    );
  }

  private async allowed(typed: string): Promise<string> {
    const absolute = absolutePath(typed);
    if (!this.limits) return realPath(absolute);
    const roots = this.limits.roots?.map(absolutePath);
    // Merely resolving a share's path would hand its server the user's Windows credentials.
    const isStrangeShare =
      absolute.startsWith('\\\\') && !roots?.some((root) => isInside(root, absolute, paths));
    const path = isStrangeShare ? absolute : await realPath(absolute);
    const confinement = {
      roots: roots && (await Promise.all(roots.map(realPath))),
      userHome: await realPath(homedir()),
      ownHome: await realPath(this.limits.ownHome),
    };
    const objection = objectionTo(path, confinement, paths);
    if (objection === undefined) return path;
    const next =
      'Use another place. The user can choose the folders with SUPPA_FILE_ROOTS, or use the suppa command.';
    throw new SuppaError('refused_by_policy', `${absolute} ${objection}.`, next);
  }
}
