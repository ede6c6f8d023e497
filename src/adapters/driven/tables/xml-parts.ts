import { setImmediate as nextTurn } from 'node:timers/promises';
import { unzipSync } from 'fflate';
import { Parser } from 'htmlparser2';
import { strictDecoder } from '../../../domain/base/text/decode.js';

const LARGEST_UNPACKED = 100_000_000;
const PIECE_BYTES = 65_536;
/** No spreadsheet nests so deep, and the parser slows down with each level. */
const MOST_LEVELS = 100;

/** The XML parts of an archive, by their names in lower case, since programs disagree on the case. */
export function xmlParts(bytes: Uint8Array): Map<string, Buffer> {
  let size = 0;
  const isXml = (name: string): boolean => /\.(xml|rels)$/i.test(name);
  unzipSync(bytes, {
    filter: ({ name, originalSize }) => isXml(name) && (size += originalSize) < 0,
  });
  if (size > LARGEST_UNPACKED) throw new Error(`it unpacks to over ${LARGEST_UNPACKED / 1e6} MB`);
  const parts = Object.entries(unzipSync(bytes, { filter: ({ name }) => isXml(name) }));
  return new Map(
    parts.map(([name, part]) => [
      name.replaceAll('\\', '/').toLowerCase(),
      Buffer.from(part.buffer, part.byteOffset, part.length),
    ]),
  );
}

export type Attributes = Record<string, string | undefined>;

/** Tags come without their prefix. */
export interface XmlReader {
  open?(tag: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(tag: string): void;
}

const localName = (tag: string): string => tag.slice(tag.indexOf(':') + 1);

/** Yields after each piece, so that the caller can hand on what it has read and other calls get a turn. */
export async function* readInPieces(xml: Buffer, reader: XmlReader): AsyncGenerator<void> {
  let depth = 0;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        if ((depth += 1) > MOST_LEVELS) throw new Error('its XML nests too deep');
        reader.open?.(localName(tag), attributes);
      },
      ontext: (text) => reader.text?.(text),
      onclosetag(tag) {
        depth -= 1;
        reader.close?.(localName(tag));
      },
    },
    { xmlMode: true },
  );
  const decode = strictDecoder(xml, (encoding) => new Error(`its XML is not ${encoding}`));
  for (let at = 0; at < xml.length; at += PIECE_BYTES) {
    parser.write(decode(xml.subarray(at, at + PIECE_BYTES)));
    yield;
    await nextTurn();
  }
  if (depth > 0) throw new Error('a part of it is cut short');
}

export async function readXml(xml: Buffer | undefined, reader: XmlReader): Promise<void> {
  const pieces = readInPieces(xml ?? Buffer.alloc(0), reader);
  while (!(await pieces.next()).done);
}
