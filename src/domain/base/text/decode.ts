import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { invalidArgument } from '../errors.js';

/**
 * The decoder for a file that begins with `start`. It fails at a byte that is no text, and obeys a
 * byte-order mark: Notepad writes one for UTF-8, and PowerShell one for UTF-16.
 */
export const strictDecoder = (
  start: Uint8Array,
  encoding = 'utf-8',
): InstanceType<typeof TextDecoder> =>
  new TextDecoder(getBOMEncoding(start) ?? encoding, { fatal: true });

/** The text of a whole file. `what` names the file in the error. */
export function decodeText(bytes: Uint8Array, what: string): string {
  try {
    return strictDecoder(bytes).decode(bytes);
  } catch {
    throw invalidArgument(`${what} is not UTF-8 text.`, 'Save it as UTF-8.');
  }
}
