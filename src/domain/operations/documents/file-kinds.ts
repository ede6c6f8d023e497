import { invalidArgument } from '../../base/errors.js';
import { quote } from '../../base/text/quote.js';
import type { DocumentFormat, NamedBytes } from '../../ports/documents.js';
import { extensionOf } from '../tables/file-formats.js';

export type FileKind = DocumentFormat | 'workbook' | 'csv' | 'text' | 'picture';

const PICTURES: [mimeType: string, start: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xFF\xD8\xFF/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
];

const UNREAD: [endings: RegExp, what: string, next: string][] = [
  [
    /^(doc|ppt|rtf|odt|odp|xlsb)$/,
    'is in a format that is not read here',
    'Save it as DOCX, PPTX, XLSX or PDF. download_file with variant=pdf may give a PDF of an attachment.',
  ],
  [/^(heic|heif|avif)$/, 'is a picture in a format that is not read here', 'Save it as JPEG.'],
  [
    /^(p7s|asice|asics)$/,
    'is a signed container',
    'Take the document out of it with a signing program.',
  ],
  [/^(zip|rar|7z|gz)$/, 'is an archive', 'Unpack it, and read the files in it.'],
];

const startOf = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, 1024));

/** The type of a picture that hosts show as it is. */
export const pictureType = (bytes: Uint8Array): string | undefined =>
  PICTURES.find(([, start]) => start.test(startOf(bytes)))?.[0];

/** By its content where that tells, since people rename files. */
export function kindOf({ name, bytes }: NamedBytes): FileKind {
  const [start, ending = ''] = [startOf(bytes), extensionOf(name)];
  const refuse = (what: string, next: string): never => {
    throw invalidArgument(`${quote(name)} ${what}.`, next);
  };
  if (bytes.length === 0) refuse('is empty', 'Get the file again from whoever made it.');
  if (start.startsWith('%PDF-') || (ending === 'pdf' && start.includes('%PDF-'))) return 'pdf';
  if (pictureType(bytes) !== undefined || /^(bmp|tiff?)$/.test(ending)) return 'picture';
  for (const [endings, what, next] of UNREAD) if (endings.test(ending)) refuse(what, next);
  const [isZip, isContainer] = [
    start.startsWith('PK\x03\x04'),
    start.startsWith('\xD0\xCF\x11\xE0'),
  ];
  if ((isZip || isContainer) && /^(xls[xm]?|ods)$/.test(ending)) return 'workbook';
  if (isZip) return 'office';
  if (isContainer)
    refuse(
      'has a password, or is in an old Office format',
      'Save it as DOCX or PPTX with no password.',
    );
  if (/^(pdf|docx|pptx|xlsx|png|jpe?g|gif|webp)$/.test(ending))
    refuse(
      `is damaged: it is no ${ending.toUpperCase()} file inside`,
      'Get the file again from whoever made it.',
    );
  if (/^x?html?$/.test(ending) || /^\W*<(!doctype html|html|table)/i.test(start)) return 'html';
  return /^[ct]sv$/.test(ending) ? 'csv' : 'text';
}
