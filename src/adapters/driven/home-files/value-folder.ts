import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import type { Locks } from '../../../domain/ports/locks.js';
import type { SharedValues } from '../../../domain/ports/team-store.js';
import { namesIn, removeIfOlder } from './old-files.js';
import { cannotWrite } from './stored-file.js';

const VERSION = 1;
const FILE_NAME = /^[0-9a-f]{64}\.json$/;
const MOST_TRIES = 10;
/** By then, a draft is that of a writer that was killed. */
const DRAFT_MS = 3_600_000;

const stored = z.object({ version: z.literal(VERSION), expiresAt: z.number(), value: z.string() });
const busy = z.object({ code: z.enum(['EPERM', 'EACCES', 'EBUSY']) });
const absent = z.object({ code: z.literal('ENOENT') });

/** A file name for any text, which also keeps a secret key out of the folder's listing. */
export const digestOf = (text: string): string =>
  createHash('sha256').update(text, 'utf16le').digest('hex');

const fileOf = (key: string): string => `${digestOf(key)}.json`;

/** Windows refuses for a moment a file that another process is reading, replacing or removing. */
async function patiently<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await work();
    } catch (error) {
      if (tries >= MOST_TRIES || !busy.safeParse(error).success) throw error;
      await sleep(10 * tries);
    }
  }
}

/** A file for each key. Writers take turns and replace it whole, so that a reader needs no lock. */
export class ValueFolder implements SharedValues {
  constructor(
    private readonly folder: string,
    private readonly locks: Locks,
  ) {}

  async get(key: string): Promise<string | undefined> {
    return (await this.read(fileOf(key)))?.value;
  }

  /** A file that cannot be read is passed over, and reported when it is asked for. */
  async *everyValue(): AsyncGenerator<{ value: string; seconds: number }> {
    for (const name of (await namesIn(this.folder)).filter((one) => FILE_NAME.test(one))) {
      const found = await this.read(name).catch(() => undefined);
      if (found) yield { value: found.value, seconds: (found.expiresAt - Date.now()) / 1000 };
    }
  }

  set(key: string, value: string, seconds: number): Promise<void> {
    const name = fileOf(key);
    return this.locks.hold(name, () => this.write(name, value, seconds));
  }

  add(key: string, value: string, seconds: number): Promise<boolean> {
    const name = fileOf(key);
    return this.locks.hold(name, async () => {
      if ((await this.read(name)) !== undefined) return false;
      await this.write(name, value, seconds);
      return true;
    });
  }

  remove(key: string): Promise<void> {
    const name = fileOf(key);
    return this.locks.hold(name, () => this.erase(name));
  }

  /** Removes what has expired. A file that cannot be read stays, and is reported when it is asked for. */
  async sweep(): Promise<void> {
    for (const name of await namesIn(this.folder)) {
      const swept = FILE_NAME.test(name)
        ? this.eraseIfExpired(name)
        : removeIfOlder(join(this.folder, name), DRAFT_MS);
      await swept.catch(() => undefined);
      // Reads are synchronous, and requests must not wait for all of them.
      await new Promise(setImmediate);
    }
  }

  private async eraseIfExpired(name: string): Promise<void> {
    if ((await this.read(name)) !== undefined) return;
    await this.locks.hold(name, async () => {
      // It may have been set anew meanwhile.
      if ((await this.read(name)) === undefined) await this.erase(name);
    });
  }

  /** Synchronous, since a request reads several values and this is several times as fast. */
  private async read(name: string): Promise<z.output<typeof stored> | undefined> {
    const path = join(this.folder, name);
    try {
      const text = await patiently(() => readFileSync(path, 'utf8'));
      const found = stored.parse(JSON.parse(text));
      return found.expiresAt > Date.now() ? found : undefined;
    } catch (error) {
      if (absent.safeParse(error).success) return undefined;
      // A parser's own message would quote the file.
      const isContent = error instanceof SyntaxError || error instanceof z.ZodError;
      throw new SuppaError(
        'invalid_setting',
        `${path} cannot be used: ${isContent ? 'it is damaged, or a newer release wrote it' : messageOf(error)}.`,
        'Mend that file or remove it, or set SUPPA_MCP_HOME to a folder that this user can read.',
      );
    }
  }

  private async write(name: string, value: string, seconds: number): Promise<void> {
    const { writePrivately } = await import('./disk-writes.js');
    const expiresAt = Date.now() + seconds * 1000;
    const text = JSON.stringify(stored.parse({ version: VERSION, expiresAt, value }));
    await this.changing(name, (path) => writePrivately(path, text));
  }

  private erase(name: string): Promise<void> {
    return this.changing(name, (path) => rmSync(path, { force: true }));
  }

  private async changing(name: string, work: (path: string) => unknown): Promise<void> {
    const path = join(this.folder, name);
    await patiently(() => work(path)).catch((error: unknown) => {
      throw cannotWrite(path, error);
    });
  }
}
