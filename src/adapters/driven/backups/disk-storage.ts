import { readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isBackupId } from '../../../domain/platform/backup-ids.js';
import type { BackupDraft, BackupFolder, BackupStorage } from '../../../domain/ports/backups.js';
import { DiskDraft, makeFolder, REMOVAL, UNFINISHED, writing } from './backup-draft.js';
import { DiskBackup } from './backup-folder.js';

/** By then, an unfinished backup is that of a process that was killed. */
const ABANDONED_MS = 2 * 86_400_000;

/** A link is no folder here, so that none leads out of a location. */
async function folderNames(path: string): Promise<string[]> {
  const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
  return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : []));
}

async function removeAbandoned(location: string): Promise<void> {
  for (const name of await folderNames(location)) {
    if (!name.endsWith(UNFINISHED) || !isBackupId(name.slice(0, -UNFINISHED.length))) continue;
    const path = join(location, name);
    if (Date.now() - (await stat(path)).mtimeMs > ABANDONED_MS) await rm(path, REMOVAL);
  }
}

export class DiskStorage implements BackupStorage {
  constructor(private readonly root: string) {}

  async locationOf(origin: string): Promise<string> {
    return join(this.root, new URL(origin).host.replace(/[^\w.-]/g, '_'));
  }

  async locations(): Promise<string[]> {
    return (await folderNames(this.root)).map((name) => join(this.root, name));
  }

  async foldersIn(location: string): Promise<Map<string, BackupFolder>> {
    const ids = (await folderNames(location)).filter(isBackupId);
    return new Map(ids.map((id) => [id, new DiskBackup(join(location, id))]));
  }

  async folderAt(path: string): Promise<BackupFolder> {
    return new DiskBackup(path);
  }

  async begin(location: string, id: string): Promise<BackupDraft> {
    await removeAbandoned(location).catch(() => undefined);
    const draft = new DiskDraft(join(location, id));
    await writing(location, () => makeFolder(draft.path));
    return draft;
  }

  /** Renamed first, so that no half-removed backup is ever listed. */
  remove({ path }: BackupFolder): Promise<void> {
    return writing(path, async () => {
      await rename(path, path + UNFINISHED);
      await rm(path + UNFINISHED, REMOVAL);
    });
  }
}
