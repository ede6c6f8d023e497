import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { invalidArgument } from '../../../domain/base/errors.js';
import { strictDecoder } from '../../../domain/base/text/decode.js';
import { quote } from '../../../domain/base/text/quote.js';
import type { TableSource } from '../../../domain/ports/tables.js';

/** A parser makes all the rows of a piece at once, and text that a caller gave comes whole. */
const PIECE_BYTES = 65_536;

type Decoder = ReturnType<typeof strictDecoder>;

/** A table's text, a piece at a time. */
export async function* textPieces({ file, encoding }: TableSource): AsyncGenerator<string> {
  if (encoding !== undefined && normalizeEncoding(encoding) === null) {
    throw invalidArgument(
      `There is no encoding ${quote(encoding)}.`,
      'Give a name such as utf-8, windows-1251 or koi8-u.',
    );
  }
  function decoded(decoder: Decoder, piece?: Uint8Array): string {
    try {
      return decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      throw invalidArgument(
        `${file.name} is not ${decoder.encoding} text.`,
        'Give encoding, such as windows-1251 or utf-16le, or save the file as UTF-8.',
      );
    }
  }
  let decoder: Decoder | undefined;
  for await (const bytes of file.read()) {
    decoder ??= strictDecoder(bytes, encoding);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      yield decoded(decoder, bytes.subarray(at, at + PIECE_BYTES));
  }
  if (decoder) yield decoded(decoder);
}
