import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { getBOMEncoding, labelToName } from 'whatwg-encoding';
import { invalidArgument, type SuppaError } from '../../../domain/base/errors.js';
import { quote } from '../../../domain/base/text/quote.js';
import type { TableSource } from '../../../domain/ports/tables.js';

/** A parser makes all the rows of a piece at once, and text that a caller gave comes whole. */
const PIECE_BYTES = 65_536;

const breaksIn = (text: string): number => text.split('\n').length - 1;

/** The line breaks before the fault. A piece may start inside a character. */
function breaksBeforeFault(piece: Uint8Array = new Uint8Array()): number {
  const lines = Buffer.from(piece)
    .toString('latin1')
    .replace(/^[\x80-\xBF]{1,3}/, '')
    .split('\n');
  return Math.max(
    0,
    lines.findIndex((line) => !isUtf8(Buffer.from(line, 'latin1'))),
  );
}

function misencoded(name: string, encoding: string, line: number): SuppaError {
  return invalidArgument(
    `${name} has bytes that are not ${encoding} text${encoding === 'utf-8' ? `, in line ${line}` : ''}.`,
    'Give encoding, such as windows-1251 or utf-16le, or save the file as UTF-8.',
  );
}

/** A wrong byte fails here, so a U+FFFD in the text is one that the file really holds. */
export async function* decodeText({ file, encoding }: TableSource): AsyncGenerator<string> {
  if (encoding !== undefined && labelToName(encoding) === null) {
    throw invalidArgument(
      `There is no encoding ${quote(encoding)}.`,
      'Give a name such as utf-8, windows-1251 or koi8-u.',
    );
  }
  let line = 1;
  const decoded = (decoder: TextDecoder, piece?: Uint8Array): string => {
    let text: string;
    try {
      text = decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      throw misencoded(file.name, decoder.encoding, line + breaksBeforeFault(piece));
    }
    // No text has a zero byte, though it is valid UTF-8. UTF-16 is full of them.
    const zero = encoding === undefined ? text.indexOf('\0') : -1;
    if (zero !== -1)
      throw misencoded(file.name, decoder.encoding, line + breaksIn(text.slice(0, zero)));
    line += breaksIn(text);
    return text;
  };
  let decoder: TextDecoder | undefined;
  for await (const bytes of file.read()) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true });
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      yield decoded(decoder, bytes.subarray(at, at + PIECE_BYTES));
  }
  if (decoder) yield decoded(decoder);
}
