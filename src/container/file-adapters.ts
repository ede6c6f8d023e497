import { ContainerModule } from 'inversify';
import type { DiskLimits } from '../adapters/driven/local-files/disk-files.js';
import { tables } from '../adapters/driven/tables/tables.js';
import type { Bookshelf } from '../domain/ports/bookshelf.js';
import type { LocalFiles } from '../domain/ports/local-files.js';
import type { SourceReader } from '../domain/ports/source-reader.js';
import type { SqlEngine } from '../domain/ports/sql.js';
import { PACKAGE_ROOT } from '../settings/package-info.js';
import type { Settings } from '../settings/settings.js';
import { TOKENS, type Ports } from './tokens.js';

/** Loads the adapter at its first use: most calls touch no file. */
export function lazyDisk(limits?: DiskLimits): LocalFiles {
  const disk = async (): Promise<LocalFiles> =>
    new (await import('../adapters/driven/local-files/disk-files.js')).DiskFiles(limits);
  return {
    open: async (path) => (await disk()).open(path),
    readText: async (path, maxBytes) => (await disk()).readText(path, maxBytes),
    folder: async (path) => (await disk()).folder(path),
    save: async (to, bytes) => (await disk()).save(to, bytes),
    saveZip: async (to, entries) => (await disk()).saveZip(to, entries),
  };
}

export function lazyBookshelf(docsFolder: string | undefined): Bookshelf {
  return {
    read: async (shelf) =>
      (await import('../adapters/driven/local-files/markdown-shelves.js')).readShelf(
        shelf,
        PACKAGE_ROOT,
        docsFolder,
      ),
  };
}

/** The compiler takes longer to load than everything else together. */
const lazySources: SourceReader = {
  read: async (root) =>
    (await import('../adapters/driven/typescript-source/read-application.js')).readApplication(
      root,
    ),
};

const disks = ({ SUPPA_FILE_ROOTS: roots }: Settings, ownHome: string): Ports['disk'] => ({
  whole: lazyDisk(),
  confined: lazyDisk({ roots, ownHome }),
});

/** The user's own files. */
function lazySql(): SqlEngine {
  let engine: SqlEngine | undefined;
  return {
    async open(...given) {
      const { sqliteEngine } = await import('../adapters/driven/sqlite/sqlite-engine.js');
      return (engine ??= sqliteEngine()).open(...given);
    },
  };
}

export const fileAdapters = new ContainerModule(({ bind }) => {
  bind(TOKENS.disk).toResolvedValue(disks, [TOKENS.settings, TOKENS.home]);
  bind(TOKENS.bookshelf).toResolvedValue(
    ({ SUPPA_DOCS_DIR }: Settings) => lazyBookshelf(SUPPA_DOCS_DIR),
    [TOKENS.settings],
  );
  bind(TOKENS.tables).toConstantValue(tables);
  bind(TOKENS.sql).toConstantValue(lazySql());
  bind(TOKENS.sources).toConstantValue(lazySources);
});
