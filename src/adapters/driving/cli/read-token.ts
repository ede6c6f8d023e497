import { addAbortSignal } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import password from '@inquirer/password';
import { decode } from 'whatwg-encoding';
import { SuppaError } from '../../../domain/base/errors.js';

/** From a hidden prompt or a pipe, and never from a flag, which the shell's history would keep. */
export async function readToken(signal: AbortSignal): Promise<string> {
  const reading = process.stdin.isTTY
    ? password({ message: 'Paste the accessToken cookie:' }, { output: process.stderr })
    : buffer(addAbortSignal(signal, process.stdin)).then((bytes) => decode(bytes, 'UTF-8'));
  return reading.catch(() => {
    throw new SuppaError('cancelled', 'No token was given.', 'Run the command again.');
  });
}
