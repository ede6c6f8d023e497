import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { invalidArgument, messageOf } from '../../../domain/base/errors.js';
import type { BackupFolder, Checksum } from '../../../domain/ports/backups.js';
import type { Bytes } from '../../../domain/ports/files-api.js';

/** A name, or a name in one folder. Neither can be `..`, a drive or a stream. */
const PART = /^(?:[a-z]+\/)?[\p{L}\p{N}_]+(?:\.[a-z]+)?$/u;

/** Counts and hashes the bytes that pass. */
export class Tally {
  private readonly hash = createHash('sha256');
  private bytes = 0;

  add(chunk: Uint8Array): Uint8Array {
    this.hash.update(chunk);
    this.bytes += chunk.length;
    return chunk;
  }

  end(): Checksum {
    return { bytes: this.bytes, sha256: this.hash.digest('hex') };
  }
}

export function pathOfPart(folder: string, part: string): string {
  if (PART.test(part)) return join(folder, part);
  throw new TypeError(`${part} cannot be a part of a backup.`);
}

export class DiskBackup implements BackupFolder {
  constructor(readonly path: string) {}

  async *read(part: string, from = 0): Bytes {
    const path = pathOfPart(this.path, part);
    try {
      if ((await this.sizeOf(part)) === undefined) throw new Error('it is no plain file');
      const bytes: AsyncIterable<Buffer> = createReadStream(path, { start: from });
      yield* bytes;
    } catch (error) {
      throw invalidArgument(`${path} cannot be read: ${messageOf(error)}`, 'Use another backup.');
    }
  }

  async sizeOf(part: string): Promise<number | undefined> {
    const [first = '', inner] = part.split('/');
    const statOf = (name: string): ReturnType<typeof lstat> => lstat(pathOfPart(this.path, name));
    try {
      if (inner !== undefined && !(await statOf(first)).isDirectory()) return undefined;
      const file = await statOf(part);
      return file.isFile() ? Number(file.size) : undefined;
    } catch {
      return undefined;
    }
  }

  async checksumOf(part: string): Promise<Checksum | undefined> {
    if ((await this.sizeOf(part)) === undefined) return undefined;
    const tally = new Tally();
    for await (const chunk of this.read(part)) tally.add(chunk);
    return tally.end();
  }
}
