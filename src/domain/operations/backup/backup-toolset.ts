import { compareBackup } from './compare-backup.js';
import { createBackup } from './create-backup.js';
import { listBackups } from './list-backups.js';
import { recordHistory } from './record-history.js';
import { restoreBackup } from './restore-backup.js';

export const BACKUP_TOOLSET = [
  createBackup,
  listBackups,
  compareBackup,
  recordHistory,
  restoreBackup,
] as const;
