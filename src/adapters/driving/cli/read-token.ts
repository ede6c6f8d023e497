import { addAbortSignal, Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import password from '@inquirer/password';
import { SuppaError } from '../../../domain/base/errors.js';
import { decodeText } from '../../../domain/base/text/decode.js';
import type { Io } from './io.js';

/** Keys come one at a time and a paste all at once, so a line break inside a chunk is not Enter. */
const pasteOnOneLine = (): Transform =>
  new Transform({
    transform: (chunk: Buffer, _encoding, done) =>
      done(null, Buffer.from(chunk.toString('latin1').replace(/[\r\n](?=.)|\t/gs, ' '), 'latin1')),
  });

async function ask({ stdin, stderr }: Io): Promise<string> {
  const input = stdin.setRawMode(true).pipe(pasteOnOneLine());
  try {
    const message = 'Paste the accessToken cookie:';
    return await password({ message }, { input, output: stderr });
  } finally {
    stdin.setRawMode(false).unpipe(input);
  }
}

/** From a hidden prompt or a pipe, and never from a flag, which the shell's history would keep. */
export async function readToken(io: Io, signal: AbortSignal): Promise<string> {
  const noToken = (): never => {
    throw new SuppaError('cancelled', 'No token was given.', 'Run the command again.');
  };
  if (io.stdin.isTTY) return ask(io).catch(noToken);
  return decodeText(await buffer(addAbortSignal(signal, io.stdin)).catch(noToken), 'Stdin');
}
