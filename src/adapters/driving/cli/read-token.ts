import { addAbortSignal, Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import password from '@inquirer/password';
import { decode } from 'whatwg-encoding';
import { SuppaError } from '../../../domain/base/errors.js';

/** Keys come one at a time and a paste all at once, so a line break inside a chunk is not Enter. */
const pasteOnOneLine = (): Transform =>
  new Transform({
    transform: (chunk: Buffer, _encoding, done) =>
      done(null, Buffer.from(chunk.toString('latin1').replace(/[\r\n](?=.)|\t/gs, ' '), 'latin1')),
  });

async function ask(): Promise<string> {
  const input = process.stdin.setRawMode(true).pipe(pasteOnOneLine());
  try {
    const message = 'Paste the accessToken cookie:';
    return await password({ message }, { input, output: process.stderr });
  } finally {
    process.stdin.setRawMode(false).unpipe(input);
  }
}

/** From a hidden prompt or a pipe, and never from a flag, which the shell's history would keep. */
export async function readToken(signal: AbortSignal): Promise<string> {
  const reading = process.stdin.isTTY
    ? ask()
    : buffer(addAbortSignal(signal, process.stdin)).then((bytes) => decode(bytes, 'UTF-8'));
  return reading.catch(() => {
    throw new SuppaError('cancelled', 'No token was given.', 'Run the command again.');
  });
}
