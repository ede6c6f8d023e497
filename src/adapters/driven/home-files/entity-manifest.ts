import { join } from 'node:path';
import * as z from 'zod';
import {
  entitySnapshot,
  type EntitySnapshot,
} from '../../../domain/operations/entities/snapshot.js';
import { StoredFile } from './stored-file.js';

const VERSION = 1;

export type SavedEntity<Tool> = { savedAt: string; snapshot: EntitySnapshot; tools: Tool[] };

/** The typed tools of one tenant. `host` has its port, or is `sandbox`. */
export function entityManifest<Tool>(
  home: string,
  host: string,
  tool: z.ZodType<Tool>,
): StoredFile<{ entities: SavedEntity<Tool>[] }> {
  const entity = z.object({
    savedAt: z.iso.datetime(),
    snapshot: entitySnapshot,
    tools: z.array(tool),
  });
  return new StoredFile(
    join(home, 'entity-tools', `${host.replaceAll(':', '_')}.json`),
    VERSION,
    z.object({ entities: z.array(entity) }),
  );
}
