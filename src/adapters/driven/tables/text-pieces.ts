import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { invalidArgument } from '../../../domain/base/errors.js';
import { strictDecoder, type Decode } from '../../../domain/base/text/decode.js';
import { quote } from '../../../domain/base/text/quote.js';
import type { TableSource } from '../../../domain/ports/tables.js';

/** A parser makes all the rows of a piece at once, and text that a caller gave comes whole. */
const PIECE_BYTES = 65_536;

/** A table's text, a piece at a time. */
export async function* textPieces({ file, encoding }: TableSource): AsyncGenerator<string> {
  if (encoding !== undefined && normalizeEncoding(encoding) === null) {
    throw invalidArgument(
      `There is no encoding ${quote(encoding)}.`,
      'Give a name such as utf-8, windows-1251 or koi8-u.',
    );
  }
  const refusal = (tried: string): Error =>
    invalidArgument(
      `${file.name} is not ${tried} text.`,
      'Give encoding, such as windows-1251 or utf-16le, or save the file as UTF-8.',
    );
  let decode: Decode | undefined;
  for await (const bytes of file.read()) {
    decode ??= strictDecoder(bytes, refusal, encoding);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      yield decode(bytes.subarray(at, at + PIECE_BYTES));
  }
  if (decode) yield decode();
}
