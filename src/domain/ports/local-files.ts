import type { Bytes, Upload } from './files-api.js';

export interface Destination {
  /** A file or a folder. Unset: the user's Downloads folder. */
  path?: string | undefined;
  /** The file's name in a folder. It may be a stranger's, and never chooses the folder. */
  name: string;
  /** Without it, a taken name in a folder gets a number, and a taken path is an error. */
  overwrite?: boolean | undefined;
}

export type SavedFile = { path: string; size: number };

/** This machine's files, as far as the caller may reach them. */
export interface LocalFiles {
  /** The caller reaches none, so files travel in the call and its answer. */
  readonly isAbsent?: boolean;
  open(path: string): Promise<Upload & { path: string }>;
  /** As UTF-8, or as its byte-order mark says. Fails past `maxBytes`. */
  readText(path: string, maxBytes: number): Promise<string>;
  /** The real path of a folder. It must exist, unless it `mayBeNew`. */
  folder(path: string, options?: { mayBeNew: boolean }): Promise<string>;
  /** The file appears whole or not at all. */
  save(to: Destination, bytes: Bytes): Promise<SavedFile>;
  /** Entries with the same name are kept apart. */
  saveZip(
    to: Destination,
    entries: AsyncIterable<{ name: string; bytes: Bytes }>,
  ): Promise<SavedFile>;
}

/** A command's stdout and stdin, which stand for the file `-`. */
export interface Pipe {
  write(bytes: Bytes): Promise<void>;
  /** All that came in. It may be asked for again. */
  read(): Promise<Uint8Array>;
}
