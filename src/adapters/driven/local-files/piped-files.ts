import type { Bytes } from '../../../domain/ports/files-api.js';
import type { LocalFiles, SavedFile } from '../../../domain/ports/local-files.js';

export type Pipe = (bytes: Bytes) => Promise<void>;

const PIPE_PATH = '-';

async function send(bytes: Bytes, pipe: Pipe): Promise<SavedFile> {
  const saved = { path: PIPE_PATH, size: 0 };
  async function* counted(): Bytes {
    for await (const chunk of bytes) {
      saved.size += chunk.length;
      yield chunk;
    }
  }
  await pipe(counted());
  return saved;
}

/** The same files, but what is saved as `-` goes down the pipe as it comes. */
export function pipedFiles(files: LocalFiles, pipe: Pipe): LocalFiles {
  return {
    open: (path) => files.open(path),
    readText: (path, maxBytes) => files.readText(path, maxBytes),
    folder: (path) => files.folder(path),
    save: (to, bytes) => (to.path === PIPE_PATH ? send(bytes, pipe) : files.save(to, bytes)),
    saveZip: async (to, entries) =>
      to.path === PIPE_PATH
        ? send((await import('./zip.js')).zip(entries), pipe)
        : files.saveZip(to, entries),
  };
}
