import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ASSUMED_COLUMNS, ASSUMED_ENTITIES, ASSUMED_KEYS, ROUTES, type Wire } from './routes.js';

/** One file for each tenant. An edit counts from the next call, with no restart. */
export class ProfileFolder {
  private readonly read = new Map<string, { stamp: string; wire: Wire }>();

  constructor(private readonly folder: string) {}

  async wireFor(origin: string): Promise<Wire> {
    // Windows allows no colon in a file name.
    const profilePath = join(this.folder, `${new URL(origin).host.replaceAll(':', '_')}.json`);
    const file = statSync(profilePath, { throwIfNoEntry: false });
    if (!file)
      return {
        routes: ROUTES,
        keys: ASSUMED_KEYS,
        entities: ASSUMED_ENTITIES,
        columns: ASSUMED_COLUMNS,
        profilePath,
      };
    const stamp = `${file.mtimeMs} ${file.size}`;
    const known = this.read.get(profilePath);
    const wire =
      known?.stamp === stamp
        ? known.wire
        : await (await import('./profile-file.js')).readProfile(profilePath, file.size);
    this.read.set(profilePath, { stamp, wire });
    return wire;
  }
}
