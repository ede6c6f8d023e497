import { join } from 'node:path';
import * as z from 'zod';
import { unlessRefused } from '../../../domain/base/errors.js';
import { isVersion } from '../../../domain/base/text/versions.js';
import type { Clock } from '../../../domain/ports/clock.js';
import type { Releases } from '../../../domain/ports/releases.js';
import { StoredFile } from './stored-file.js';

const FRESH_MS = 6 * 3600 * 1000;

const shape = z.object({
  checkedAt: z.iso.datetime(),
  latest: z.string().refine(isVersion).optional(),
});

/** Remembers the registry's answer. It is only a cache, so trouble with its file is ignored. */
export class ReleaseCache implements Releases {
  private readonly file: StoredFile<z.output<typeof shape>>;

  constructor(
    home: string,
    private readonly clock: Pick<Clock, 'now'>,
    private readonly ask: () => Promise<string>,
  ) {
    this.file = new StoredFile(join(home, 'latest-release.json'), 1, shape);
  }

  async lastKnown(): Promise<string | undefined> {
    return (await unlessRefused(this.file.read()))?.latest;
  }

  async latest(): Promise<string> {
    let latest = await this.lastKnown();
    try {
      return (latest = await this.ask());
    } finally {
      // A failure counts as a check too, so that an offline machine does not ask at every start.
      await unlessRefused(this.file.write({ checkedAt: this.clock.now().toISOString(), latest }));
    }
  }

  async checkIfDue(): Promise<void> {
    const saved = await unlessRefused(this.file.read());
    const age = this.clock.now().getTime() - Date.parse(saved?.checkedAt ?? '');
    if (!(age >= 0 && age < FRESH_MS)) await this.latest().catch(() => undefined);
  }
}
