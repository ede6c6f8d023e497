import { TextDecoder } from 'node:util';
import { getBOMEncoding, labelToName } from 'whatwg-encoding';
import { invalidArgument } from '../../../domain/base/errors.js';
import { quote } from '../../../domain/base/text/quote.js';
import type { TableSource } from '../../../domain/ports/tables.js';

/** A parser makes all the rows of a piece at once, and text that a caller gave comes whole. */
const PIECE_BYTES = 65_536;

function decoded(decoder: TextDecoder, name: string, bytes?: Uint8Array): string {
  try {
    return decoder.decode(bytes, { stream: bytes !== undefined });
  } catch {
    throw invalidArgument(
      `${name} has bytes that are not ${decoder.encoding}.`,
      'Give another encoding, such as windows-1251, or leave encoding out to see the row and the column.',
    );
  }
}

/**
 * With no `encoding`, a wrong byte becomes U+FFFD, so that an error can name its row and column.
 * With one it fails here, so that a U+FFFD which the file really holds can be imported.
 */
export async function* decodeText({ file, encoding }: TableSource): AsyncGenerator<string> {
  if (encoding !== undefined && labelToName(encoding) === null) {
    throw invalidArgument(
      `There is no encoding ${quote(encoding)}.`,
      'Give a name such as utf-8, windows-1251 or koi8-u.',
    );
  }
  let decoder: TextDecoder | undefined;
  for await (const bytes of file.read()) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? encoding, {
      fatal: encoding !== undefined,
    });
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      yield decoded(decoder, file.name, bytes.subarray(at, at + PIECE_BYTES));
  }
  if (decoder) yield decoded(decoder, file.name);
}
