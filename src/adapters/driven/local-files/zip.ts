import { Zip, ZipPassThrough } from 'fflate';
import { invalidArgument } from '../../../domain/base/errors.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
import { numbered, safeName } from './file-names.js';

type Entries = AsyncIterable<{ name: string; bytes: Bytes }>;

/** The library writes no Zip64, and past these it would write a damaged archive. */
const MOST_BYTES = 2 ** 32 - 1;
const MOST_FILES = 2 ** 16 - 1;

function assertFits(bytes: number, files: number): void {
  if (bytes < MOST_BYTES && files < MOST_FILES) return;
  throw invalidArgument(
    `A ZIP file holds under 4 GiB and ${MOST_FILES} files.`,
    'Ask for fewer files at a time, or download a large one by itself.',
  );
}

function distinctNames(): (name: string) => string {
  // Windows and macOS unpack names that differ only in case onto one file.
  const taken = new Set<string>();
  return (name) => {
    let number = 0;
    while (taken.has(numbered(name, number).toLowerCase())) number += 1;
    taken.add(numbered(name, number).toLowerCase());
    return numbered(name, number);
  };
}

/** Hands on what the library has written after each chunk, so that no file is held in memory. */
export async function* zip(entries: Entries): Bytes {
  const apart = distinctNames();
  const written: Uint8Array[] = [];
  let [size, count] = [0, 0];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    assertFits((size += chunk.length), count);
    written.push(chunk);
  });
  for await (const { name, bytes } of entries) {
    const file = new ZipPassThrough(apart(safeName(name)));
    count += 1;
    archive.add(file);
    for await (const chunk of bytes) {
      file.push(chunk);
      yield* written.splice(0);
    }
    file.push(new Uint8Array(), true);
  }
  archive.end();
  yield* written;
}
