import type { DiskLimits } from '../adapters/driven/local-files/disk-files.js';
import type { Bookshelf } from '../domain/ports/bookshelf.js';
import type { LocalFiles } from '../domain/ports/local-files.js';
import { PACKAGE_ROOT } from './package-info.js';

/** Loads the adapter at its first use: most calls touch no file. */
export function lazyDisk(limits?: DiskLimits): LocalFiles {
  const disk = async (): Promise<LocalFiles> =>
    new (await import('../adapters/driven/local-files/disk-files.js')).DiskFiles(limits);
  return {
    open: async (path) => (await disk()).open(path),
    readText: async (path, maxBytes) => (await disk()).readText(path, maxBytes),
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
