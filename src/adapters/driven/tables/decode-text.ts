import { TextDecoder } from 'node:util';
import { getBOMEncoding, labelToName } from 'whatwg-encoding';
import { invalidArgument } from '../../../domain/errors.js';
import type { TableSource } from '../../../domain/ports/tables.js';
import { quote } from '../../../domain/text/quote.js';

/** A byte that the encoding lacks becomes U+FFFD, so that an error can name its row and column. */
export async function* decodeText({
  file,
  encoding = 'utf-8',
}: TableSource): AsyncGenerator<string> {
  if (labelToName(encoding) === null) {
    throw invalidArgument(
      `There is no encoding ${quote(encoding)}.`,
      'Give a name such as utf-8, windows-1251 or koi8-u.',
    );
  }
  let decoder: TextDecoder | undefined;
  for await (const bytes of file.read()) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? encoding);
    yield decoder.decode(bytes, { stream: true });
  }
  yield decoder?.decode() ?? '';
}
