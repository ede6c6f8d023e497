import { once } from 'node:events';
import { invalidArgument } from '../../../domain/base/errors.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
import type { Io } from './io.js';
import { printable } from './printable.js';

/** A terminal gets text alone, and none of its escape sequences. */
async function* forTerminal(bytes: Bytes): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of bytes) {
    if (chunk.includes(0)) {
      throw invalidArgument(
        'The file is not text, and stdout is a terminal.',
        'Redirect it with > or |, or give --output-path a path.',
      );
    }
    yield printable(decoder.decode(chunk, { stream: true }).replaceAll('\r\n', '\n'));
  }
  yield decoder.decode();
}

export async function fileToStdout({ stdout }: Io, bytes: Bytes): Promise<void> {
  for await (const chunk of stdout.isTTY ? forTerminal(bytes) : bytes) {
    if (!stdout.write(chunk)) await once(stdout, 'drain');
  }
}
