import { createWriteStream } from 'node:fs';
import { copyFile, link, mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { invalidArgument, messageOf, SuppaError } from '../../../domain/base/errors.js';
import type { BackupDraft, BackupFolder, Checksum } from '../../../domain/ports/backups.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
import { DiskBackup, pathOfPart, Tally } from './backup-folder.js';

export const UNFINISHED = '.part';

/** Windows refuses for a moment a file that a virus scanner is reading. */
export const REMOVAL = { recursive: true, force: true, maxRetries: 5 };

export const makeFolder = (path: string): Promise<unknown> =>
  mkdir(path, { recursive: true, mode: 0o700 });

export async function writing<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof SuppaError) throw error;
    throw invalidArgument(
      `${path} cannot be written: ${messageOf(error)}`,
      'Make room there, or give another output_path.',
    );
  }
}

export class DiskDraft extends DiskBackup implements BackupDraft {
  constructor(private readonly finalPath: string) {
    super(finalPath + UNFINISHED);
  }

  write(part: string, bytes: Bytes): Promise<Checksum> {
    const tally = new Tally();
    async function* tallied(): Bytes {
      for await (const chunk of bytes) yield tally.add(chunk);
    }
    return this.placing(part, async (path) => {
      const partial = path + UNFINISHED;
      try {
        // Flushed, so that a power cut cannot leave a published backup with empty files.
        await pipeline(tallied(), createWriteStream(partial, { mode: 0o600, flush: true }));
        await rename(partial, path);
      } finally {
        await rm(partial, REMOVAL);
      }
      return tally.end();
    });
  }

  /** With a hard link each backup is whole by itself. FAT and some shares have none. */
  share(from: BackupFolder, part: string): Promise<void> {
    const source = pathOfPart(from.path, part);
    return this.placing(part, (path) => link(source, path).catch(() => copyFile(source, path)));
  }

  async publish(): Promise<string> {
    await writing(this.finalPath, () => rename(this.path, this.finalPath));
    return this.finalPath;
  }

  discard(): Promise<void> {
    return rm(this.path, REMOVAL);
  }

  private placing<Result>(part: string, work: (path: string) => Promise<Result>): Promise<Result> {
    const path = pathOfPart(this.path, part);
    return writing(path, () => makeFolder(dirname(path)).then(() => work(path)));
  }
}
