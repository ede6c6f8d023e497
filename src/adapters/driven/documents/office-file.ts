import { posix } from 'node:path';
import { DOMParser, Element, type Document } from '@xmldom/xmldom';
import { unzipSync } from 'fflate';
import { decodeText } from '../../../domain/base/text/decode.js';

const LARGEST_UNPACKED = 150_000_000;
const MAIN_PARTS = {
  word: 'word/document.xml',
  ppt: 'ppt/presentation.xml',
  xl: 'xl/workbook.xml',
};

/** The child elements, or those with one of these names. Names come without their prefix. */
export const childrenOf = (parent: Element | undefined, ...names: string[]): Element[] =>
  [...(parent?.childNodes ?? [])].filter(
    (node): node is Element =>
      node instanceof Element && (names.length === 0 || names.includes(node.localName ?? '')),
  );

export const childAt = (parent: Element | undefined, ...path: string[]): Element | undefined =>
  path.reduce((element, name) => childrenOf(element, name)[0], parent);

export const allNamed = (root: Element | undefined, name: string): Element[] => [
  ...(root?.getElementsByTagNameNS('*', name) ?? []),
];

export const attributeOf = (element: Element | undefined, name: string): string | undefined =>
  [...(element?.attributes ?? [])].findLast(({ localName }) => localName === name)?.value;

/** The parser knows no entity but XML's own, and fetches nothing. */
const parseXml = (text: string): Document =>
  new DOMParser({
    onError(level) {
      if (level === 'fatalError') throw new Error('it is damaged');
    },
  }).parseFromString(text, 'text/xml');

function unpacked(bytes: Uint8Array): Record<string, Uint8Array> {
  let size = 0;
  try {
    const parts = unzipSync(bytes, {
      filter: ({ originalSize }) => (size += originalSize) <= LARGEST_UNPACKED,
    });
    if (size <= LARGEST_UNPACKED) return parts;
  } catch {
    throw new Error('it is damaged or cut short');
  }
  throw new Error(`it unpacks to over ${LARGEST_UNPACKED / 1e6} MB`);
}

/** A DOCX, PPTX or XLSX file: XML parts in a ZIP archive. */
export class OfficeFile {
  readonly parts: Record<string, Uint8Array>;
  readonly kind: string | undefined;

  constructor(bytes: Uint8Array) {
    this.parts = unpacked(bytes);
    [this.kind] = Object.entries(MAIN_PARTS).find(([, part]) => part in this.parts) ?? [];
  }

  xml(part: string): Element | undefined {
    const bytes = this.parts[part];
    return (bytes && parseXml(decodeText(bytes, part)).documentElement) ?? undefined;
  }

  /** The parts that a part refers to. What lies outside the file is left out. */
  related(part: string): { id: string; type: string; part: string }[] {
    const folder = posix.dirname(part);
    return childrenOf(this.xml(`${folder}/_rels/${posix.basename(part)}.rels`))
      .filter((relation) => attributeOf(relation, 'TargetMode') !== 'External')
      .map((relation) => ({
        id: attributeOf(relation, 'Id') ?? '',
        type: posix.basename(attributeOf(relation, 'Type') ?? ''),
        part: posix.resolve('/', folder, attributeOf(relation, 'Target') ?? '').slice(1),
      }));
  }
}
