import password from '@inquirer/password';
import { buffer } from 'node:stream/consumers';
import { decode } from 'whatwg-encoding';
import { SuppaError } from '../../../domain/errors.js';

/** From a hidden prompt or a pipe, and never from a flag, which the shell's history would keep. */
export async function readToken(): Promise<string> {
  if (!process.stdin.isTTY) return decode(await buffer(process.stdin), 'UTF-8');
  return password({ message: 'Paste the accessToken cookie:' }, { output: process.stderr }).catch(
    () => {
      throw new SuppaError('cancelled', 'No token was given.', 'Run the command again.');
    },
  );
}
