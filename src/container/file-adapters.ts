import { join } from 'node:path';
import { ContainerModule } from 'inversify';
import type { DiskLimits } from '../adapters/driven/local-files/disk-files.js';
import { tables } from '../adapters/driven/tables/tables.js';
import type { BackupStorage } from '../domain/ports/backups.js';
import type { Bookshelf } from '../domain/ports/bookshelf.js';
import type { Documents } from '../domain/ports/documents.js';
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
    folder: async (...folder) => (await disk()).folder(...folder),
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

function lazyBackups(home: string): BackupStorage {
  const storage = async (): Promise<BackupStorage> =>
    new (await import('../adapters/driven/backups/disk-storage.js')).DiskStorage(
      join(home, 'backups'),
    );
  return {
    locationOf: async (origin) => (await storage()).locationOf(origin),
    locations: async () => (await storage()).locations(),
    foldersIn: async (location) => (await storage()).foldersIn(location),
    folderAt: async (path) => (await storage()).folderAt(path),
    begin: async (location, id) => (await storage()).begin(location, id),
    remove: async (backup) => (await storage()).remove(backup),
  };
}

function lazySql(): SqlEngine {
  let engine: SqlEngine | undefined;
  return {
    async open(...given) {
      const { sqliteEngine } = await import('../adapters/driven/sqlite/sqlite-engine.js');
      return (engine ??= sqliteEngine()).open(...given);
    },
  };
}

function lazyDocuments(): Documents {
  let loaded: Promise<Documents> | undefined;
  const documents = (): Promise<Documents> =>
    (loaded ??= import('../adapters/driven/documents/document-thread.js').then(
      ({ documentThreads }) => documentThreads(),
    ));
  return {
    read: async (...given) => (await documents()).read(...given),
    shrink: async (...given) => (await documents()).shrink(...given),
    scansOf: async (...given) => (await documents()).scansOf(...given),
    examine: async (...given) => (await documents()).examine(...given),
    fill: async (...given) => (await documents()).fill(...given),
    compose: async (...given) => (await documents()).compose(...given),
  };
}

/** The user's own files. */
export const fileAdapters = new ContainerModule(({ bind }) => {
  bind(TOKENS.disk).toResolvedValue(disks, [TOKENS.settings, TOKENS.home]);
  bind(TOKENS.bookshelf).toResolvedValue(
    ({ SUPPA_DOCS_DIR }: Settings) => lazyBookshelf(SUPPA_DOCS_DIR),
    [TOKENS.settings],
  );
  bind(TOKENS.backups).toResolvedValue(lazyBackups, [TOKENS.home]);
  bind(TOKENS.tables).toConstantValue(tables);
  bind(TOKENS.documents).toConstantValue(lazyDocuments());
  bind(TOKENS.sql).toConstantValue(lazySql());
  bind(TOKENS.sources).toConstantValue(lazySources);
});
