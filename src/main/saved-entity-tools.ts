import { entityManifest, type SavedEntity } from '../adapters/driven/home-files/entity-manifest.js';
import type { StoredFile } from '../adapters/driven/home-files/stored-file.js';
import { listedShape } from '../adapters/driving/mcp/listed-shape.js';
import type { ListedTool } from '../adapters/driving/mcp/listed-tool.js';
import { unlessRefused } from '../domain/base/errors.js';
import { includesName, isSameName } from '../domain/base/text/names.js';
import { listSome } from '../domain/base/text/quote.js';
import { homeFolder, type Settings } from '../settings/settings.js';

const HOUR_MS = 3_600_000;
const REFRESH_AFTER_MS = HOUR_MS;
const STALE_AFTER_MS = 24 * HOUR_MS;

export const entityToolsFile = (
  settings: Settings,
  host: string,
): StoredFile<{ entities: SavedEntity<ListedTool>[] }> =>
  entityManifest(homeFolder(settings), host, listedShape);

export interface EntityTools {
  saved: SavedEntity<ListedTool>[];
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
  const all = (await unlessRefused(entityToolsFile(settings, host).read()))?.entities ?? [];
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
