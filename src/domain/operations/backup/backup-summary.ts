import type { Manifest } from '../snapshots/backup-format.js';

export type BackupSummary = {
  id: string;
  made_at: string;
  complete: boolean;
  /** Null for a whole tenant. */
  entity_names: string[] | null;
  entities: number;
  rows: number;
  files: number;
  bytes: number;
  path: string;
};

const sumOf = (numbers: number[]): number => numbers.reduce((sum, one) => sum + one, 0);

export const summaryOf = (manifest: Manifest, path: string): BackupSummary => ({
  id: manifest.id,
  made_at: manifest.window.settled,
  complete: manifest.unread.length === 0,
  entity_names: manifest.entity_names,
  entities: manifest.tables.length,
  rows: sumOf(manifest.tables.map(({ rows }) => rows)),
  files: manifest.files.count,
  bytes: manifest.files.bytes + sumOf(Object.values(manifest.parts).map(({ bytes }) => bytes)),
  path,
});
