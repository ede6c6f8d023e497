import type { Bytes } from './files-api.js';

export type Checksum = { bytes: number; sha256: string };

/** One backup's folder. A part is a file in it, such as `records/Deals.jsonl`. No link is followed. */
export interface BackupFolder {
  readonly path: string;
  /** `from` counts bytes. */
  read(part: string, from?: number): Bytes;
  /** Nothing, if the part is missing or is no plain file. */
  sizeOf(part: string): Promise<number | undefined>;
  checksumOf(part: string): Promise<Checksum | undefined>;
}

/** A backup that is being written. Nothing lists it until it is published. */
export interface BackupDraft extends BackupFolder {
  /** `bytes` may come from the part that they replace. */
  write(part: string, bytes: Bytes): Promise<Checksum>;
  /** Takes a part of another backup without storing it again. */
  share(from: BackupFolder, part: string): Promise<void>;
  /** Gives the backup's path. */
  publish(): Promise<string>;
  discard(): Promise<void>;
}

/** Where backups are kept. A location is a folder of backups, which the caller is known to reach. */
export interface BackupStorage {
  /** The location under SUPPA_MCP_HOME. */
  locationOf(origin: string): Promise<string>;
  /** Those of all tenants. */
  locations(): Promise<string[]>;
  foldersIn(location: string): Promise<Map<string, BackupFolder>>;
  folderAt(path: string): Promise<BackupFolder>;
  begin(location: string, id: string): Promise<BackupDraft>;
  remove(backup: BackupFolder): Promise<void>;
}
