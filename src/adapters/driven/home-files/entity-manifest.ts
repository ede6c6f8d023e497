import { join } from 'node:path';
import * as z from 'zod';
import { unlessRefused } from '../../../domain/base/errors.js';
import { includesName, isSameName } from '../../../domain/base/text/names.js';
import { listSome } from '../../../domain/base/text/quote.js';
import { entitySnapshot } from '../../../domain/operations/entities/snapshot.js';
import { homeFolder, type Settings } from '../../../settings/settings.js';
import { listedShape } from '../../driving/mcp/listed-shape.js';
import { StoredFile } from './stored-file.js';

const VERSION = 1;
const HOUR_MS = 3_600_000;
const REFRESH_AFTER_MS = HOUR_MS;
const STALE_AFTER_MS = 24 * HOUR_MS;

const manifestShape = z.object({
  entities: z.array(
    z.object({ savedAt: z.iso.datetime(), snapshot: entitySnapshot, tools: z.array(listedShape) }),
  ),
});

export type SavedEntity = z.output<typeof manifestShape>['entities'][number];

/** One file for each tenant. `host` has its port, or is `sandbox`. */
export function entityManifest(
  settings: Settings,
  host: string,
): StoredFile<z.output<typeof manifestShape>> {
  return new StoredFile(
    join(homeFolder(settings), 'entity-tools', `${host.replaceAll(':', '_')}.json`),
    VERSION,
    manifestShape,
  );
}

export interface EntityTools {
  saved: SavedEntity[];
  notice: string | undefined;
  isDue: boolean;
}

function noticeFor(missing: string[], stale: string[]): string | undefined {
  const mend =
    '`suppa entity-tools` rebuilds them for the next start, as a server on stdio does by itself.';
  if (missing.length > 0)
    return `The typed tools for ${listSome(missing, 3)} are missing: use the record tools. ${mend}`;
  return stale.length > 0
    ? `The typed tools for ${listSome(stale, 3)} are stale, over a day old. ${mend}`
    : undefined;
}

/** The typed tools that SUPPA_ENTITY_TOOLS asks for, as far as they are saved. Sends nothing. */
export async function savedEntityTools(settings: Settings, host: string): Promise<EntityTools> {
  const isWanted = (name: string): boolean =>
    !includesName(settings.SUPPA_DENIED_ENTITIES ?? [], name);
  const names = (settings.SUPPA_ENTITY_TOOLS ?? []).filter(isWanted);
  // A damaged manifest is only a lost copy, which the refresh replaces.
  const all = (await unlessRefused(entityManifest(settings, host).read()))?.entities ?? [];
  const saved = all.filter(({ snapshot }) => includesName(names, snapshot.name));
  const olderThan = (age: number): string[] =>
    saved
      .filter(({ savedAt }) => Date.now() - Date.parse(savedAt) > age)
      .map(({ snapshot }) => snapshot.name);
  const missing = names.filter(
    (name) => !saved.some(({ snapshot }) => isSameName(snapshot.name, name)),
  );
  return {
    saved,
    notice: noticeFor(missing, olderThan(STALE_AFTER_MS)),
    isDue: missing.length + olderThan(REFRESH_AFTER_MS).length > 0,
  };
}
