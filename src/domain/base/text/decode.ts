import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { invalidArgument } from '../errors.js';

/** With no piece, it ends the text. */
export type Decode = (piece?: Uint8Array) => string;

/**
 * Decodes a file that begins with `start`, a piece at a time, and obeys a byte-order mark: Notepad
 * writes one for UTF-8, and PowerShell one for UTF-16. A byte that is no text raises `refusal`.
 */
export function strictDecoder(
  start: Uint8Array,
  refusal: (encoding: string) => Error,
  encoding = 'utf-8',
): Decode {
  const decoder = new TextDecoder(getBOMEncoding(start) ?? encoding, { fatal: true });
  return (piece) => {
    let text;
    try {
      text = decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      throw refusal(decoder.encoding);
    }
    // A zero byte is valid UTF-8, but no text has one. UTF-16 is full of them.
    if (text.includes('\0')) throw refusal(decoder.encoding);
    return text;
  };
}

/** The text of a whole file. `what` names the file in the error. */
export function decodeText(bytes: Uint8Array, what: string): string {
  const decode = strictDecoder(bytes, () =>
    invalidArgument(`${what} is not UTF-8 text.`, 'Save it as UTF-8.'),
  );
  return decode(bytes) + decode();
}
