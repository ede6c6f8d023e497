import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { fromBase64 } from '../../base/text/base64.js';
import { quote } from '../../base/text/quote.js';
import { someText } from '../../core/call/argument-types.js';
import type { Arguments } from '../../core/call/define-operation.js';
import type { Upload } from '../../ports/files-api.js';

/** In base64 that is 2.7 MB, which leaves room in a request of 4 MB. */
export const LARGEST_GIVEN_MB = 2;

const PIECE = 65_536;

/** Text under such a name is most likely base64 in the wrong argument, and would never open. */
const NEVER_TEXT =
  /\.(pdf|png|jpe?g|gif|webp|heic|bmp|tiff?|zip|gz|7z|rar|docx?|xls[xmb]?|pptx?|od[tsp]|mp[34]|mov|wav)$/i;

export const fileName = someText
  .max(255)
  .regex(/^[^/\\\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069]*$/u, 'must be a plain name, with no folder')
  .refine((name) => !/^\.+$/.test(name), 'must be more than dots')
  .meta({ listedOn: 'shared' });

/** A file that comes in the call itself. */
export const givenFileInput = {
  file_name: fileName.optional(),
  content: z
    .string()
    .optional()
    .meta({ listedOn: 'shared', description: 'The text of a text file' }),
  content_base64: z.string().optional().meta({
    listedOn: 'shared',
    description: 'The bytes of any file, instead of content',
  }),
  file_size: z.int().positive().optional().meta({
    listedOn: 'shared',
    description: 'In bytes, if known. Content of another size is refused',
  }),
};

export type GivenFile = Arguments<typeof givenFileInput>;

export const givesFile = (args: GivenFile): boolean =>
  (args.file_name ?? args.content ?? args.content_base64 ?? args.file_size) !== undefined;

/** How a preview names a file whose content it does not show. */
export const nameAndSize = ({ name, size }: Upload): string => `${name} (${size} bytes)`;

/** A file that is in memory. It comes in pieces, as one on disk does. */
export const heldFile = (name: string, bytes: Uint8Array): Upload => ({
  name,
  size: bytes.length,
  async *read() {
    for (let at = 0; at < bytes.length; at += PIECE) yield bytes.subarray(at, at + PIECE);
  },
});

function bytesOfText(text: string, name: string): Uint8Array {
  if (NEVER_TEXT.test(name))
    throw invalidArgument(`${quote(name)} is no text file.`, 'Give its bytes as content_base64.');
  const broken = text.search(/\p{Cs}/u);
  if (broken === -1) return new TextEncoder().encode(text);
  throw invalidArgument(
    `content has half of a character at position ${broken}.`,
    'Give the whole text, or the bytes as content_base64.',
  );
}

function bytesGiven({ content, content_base64: base64 }: GivenFile, name: string): Uint8Array {
  if (content !== undefined && base64 === undefined) return bytesOfText(content, name);
  if (base64 !== undefined && content === undefined) return fromBase64(base64, 'content_base64');
  throw invalidArgument(
    `The call does not give exactly one content for ${quote(name)}.`,
    'Give content for text, or content_base64 for any other file.',
  );
}

/** `ifTooLarge` is what to do then. */
export function givenFile(args: GivenFile, ifTooLarge: string): Upload {
  const name = args.file_name?.trim().normalize('NFC');
  if (name === undefined)
    throw invalidArgument(
      'file_name is required.',
      'Give it with its ending, such as report.xlsx.',
    );
  const bytes = bytesGiven(args, name);
  const size = bytes.length;
  if (size > LARGEST_GIVEN_MB * 1e6)
    throw invalidArgument(
      `${quote(name)} has ${size} bytes, and a call may carry ${LARGEST_GIVEN_MB} MB.`,
      ifTooLarge,
    );
  if (size !== (args.file_size ?? size))
    throw invalidArgument(
      `The content has ${size} bytes, but file_size is ${args.file_size ?? 0}.`,
      'Give the whole file again.',
    );
  return heldFile(name, bytes);
}
