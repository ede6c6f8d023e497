import type { DiskLimits } from '../adapters/driven/local-files/disk-files.js';
import type { Bookshelf } from '../domain/ports/bookshelf.js';
import type { LocalFiles } from '../domain/ports/local-files.js';
import type { SourceReader } from '../domain/ports/source-reader.js';
import { PACKAGE_ROOT } from '../settings/package-info.js';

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
export const lazySources: SourceReader = {
  read: async (root) =>
    (await import('../adapters/driven/typescript-source/read-application.js')).readApplication(
      root,
    ),
};
