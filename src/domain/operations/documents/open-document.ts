import QuickLRU from 'quick-lru';
import { invalidArgument, type SuppaError } from '../../base/errors.js';
import { toBase64 } from '../../base/text/base64.js';
import { strictDecoder } from '../../base/text/decode.js';
import { quote } from '../../base/text/quote.js';
import type { Image } from '../../core/call/answer.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { DocumentText, NamedBytes } from '../../ports/documents.js';
import type { DocumentSource } from './document-source.js';
import { kindOf, pictureType } from './file-kinds.js';
import { readSheets } from './read-sheets.js';

/** What hosts pass to a model. */
const LARGEST_PICTURE = 700_000;

export interface OpenDocument extends DocumentText {
  picture?: Image;
  /** Kept for a PDF that has a page with no text. */
  scanned?: NamedBytes | undefined;
}

/** So that a long file is fetched and parsed once for all its parts. */
const recent = new QuickLRU<string, OpenDocument>({ maxSize: 3, maxAge: 600_000 });

function textIn({ name, bytes }: NamedBytes, encoding: string | undefined): string {
  const refusal = (tried: string): SuppaError =>
    invalidArgument(
      `${quote(name)} is of an unknown type, or is text that is not ${tried}.`,
      'PDF, DOCX, PPTX, XLSX, XLS, ODS, CSV, HTML, text and pictures can be read. For older Cyrillic text, give encoding=windows-1251.',
    );
  const decode = strictDecoder(bytes, refusal, encoding);
  return decode(bytes) + decode();
}

async function pictureOf({ documents, signal }: FileContext, file: NamedBytes): Promise<Image> {
  const mimeType = pictureType(file.bytes);
  // A JPEG may have to be turned upright.
  if (mimeType !== undefined && mimeType !== 'image/jpeg' && file.bytes.length <= LARGEST_PICTURE)
    return { mimeType, base64: toBase64(file.bytes) };
  return { mimeType: 'image/jpeg', base64: toBase64(await documents.shrink(file, signal)) };
}

async function parsed(
  context: FileContext,
  file: NamedBytes,
  encoding: string | undefined,
): Promise<OpenDocument> {
  const [kind, { documents, signal }] = [kindOf(file), context];
  if (kind === 'workbook' || kind === 'csv') return readSheets(context, file, kind, encoding);
  if (kind === 'picture')
    return { unit: undefined, parts: [], picture: await pictureOf(context, file) };
  if (kind === 'text')
    return {
      unit: undefined,
      parts: [{ name: '', markdown: textIn(file, encoding).replaceAll('\r\n', '\n') }],
    };
  const given =
    kind === 'html' ? { ...file, bytes: new TextEncoder().encode(textIn(file, encoding)) } : file;
  const text = await documents.read(given, kind, signal);
  return {
    ...text,
    scanned:
      kind === 'pdf' && text.parts.some(({ markdown }) => markdown === '') ? file : undefined,
  };
}

export async function openDocument(
  context: FileContext,
  source: DocumentSource,
  encoding: string | undefined,
): Promise<OpenDocument> {
  const key = `${source.version} ${encoding ?? ''}`;
  const document = recent.get(key) ?? (await parsed(context, await source.load(), encoding));
  recent.set(key, document);
  return document;
}
