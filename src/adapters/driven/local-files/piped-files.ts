import { invalidArgument } from '../../../domain/base/errors.js';
import { decodeText } from '../../../domain/base/text/decode.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
import type { LocalFiles, Pipe, SavedFile } from '../../../domain/ports/local-files.js';

const PIPE_PATH = '-';

async function send(bytes: Bytes, pipe: Pipe): Promise<SavedFile> {
  const saved = { path: PIPE_PATH, size: 0 };
  async function* counted(): Bytes {
    for await (const chunk of bytes) {
      saved.size += chunk.length;
      yield chunk;
    }
  }
  await pipe.write(counted());
  return saved;
}

async function received(pipe: Pipe): ReturnType<LocalFiles['open']> {
  const bytes = await pipe.read();
  return {
    path: PIPE_PATH,
    name: 'stdin',
    size: bytes.length,
    async *read() {
      yield bytes;
    },
  };
}

/** The same files, but `-` is the pipe: what is saved there goes down it as it comes. */
export function pipedFiles(files: LocalFiles, pipe: Pipe): LocalFiles {
  return {
    open: (path) => (path === PIPE_PATH ? received(pipe) : files.open(path)),
    async readText(path, maxBytes) {
      if (path !== PIPE_PATH) return files.readText(path, maxBytes);
      const bytes = await pipe.read();
      if (bytes.length <= maxBytes) return decodeText(bytes, 'stdin');
      throw invalidArgument(`stdin is over the limit of ${maxBytes} bytes.`, 'Split it.');
    },
    folder: (...folder) => files.folder(...folder),
    save: (to, bytes) => (to.path === PIPE_PATH ? send(bytes, pipe) : files.save(to, bytes)),
    saveZip: async (to, entries) =>
      to.path === PIPE_PATH
        ? send((await import('./zip.js')).zip(entries), pipe)
        : files.saveZip(to, entries),
  };
}
