import { makeZip } from 'client-zip';
import type { Bytes } from '../../../domain/ports/files-api.js';
import { numbered, safeName } from './file-names.js';

export function zip(entries: AsyncIterable<{ name: string; bytes: Bytes }>): Bytes {
  // Windows and macOS unpack names that differ only in case onto one file.
  const taken = new Set<string>();
  function apart(name: string): string {
    let number = 0;
    while (taken.has(numbered(name, number).toLowerCase())) number += 1;
    taken.add(numbered(name, number).toLowerCase());
    return numbered(name, number);
  }
  async function* files(): AsyncGenerator<{ name: string; input: Bytes }> {
    for await (const { name, bytes } of entries)
      yield { name: apart(safeName(name)), input: bytes };
  }
  return makeZip(files());
}
