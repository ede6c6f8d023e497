import { SuppaError } from '../../base/errors.js';
import { toBase64 } from '../../base/text/base64.js';
import { decodeText } from '../../base/text/decode.js';
import { quote } from '../../base/text/quote.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { Download } from '../../ports/files-api.js';
import { bytesUpTo } from './count-bytes.js';

const MAX_TEXT_BYTES = 30_000;
/** What hosts pass to a model. */
const MAX_IMAGE_BYTES = 1_000_000;
const VIEWABLE = /^image\/(png|jpeg|gif|webp)$/;

export type Inlined = { size: number; text?: string; mimeType?: string; base64?: string };

function notInline(name: string, why: string): SuppaError {
  return new SuppaError(
    'conflict',
    `${quote(name)} cannot be inline: ${why}.`,
    'read_file reads documents and large pictures.',
  );
}

export async function inlineFile(
  context: FileContext,
  name: string,
  { bytes, mimeType = '' }: Download,
): Promise<Inlined> {
  const limit = VIEWABLE.test(mimeType) ? MAX_IMAGE_BYTES : MAX_TEXT_BYTES;
  const content = await bytesUpTo(bytes, limit);
  if (!content) throw notInline(name, `it is over ${limit} bytes`);
  const size = content.length;
  if (VIEWABLE.test(mimeType)) {
    const base64 = toBase64(content);
    if (context.shell !== 'mcp') return { size, mimeType, base64 };
    context.showImage({ mimeType, base64 });
    return { size, mimeType };
  }
  try {
    return { size, text: decodeText(content, name) };
  } catch {
    throw notInline(name, 'it is neither UTF-8 text nor a PNG, JPEG, GIF or WebP image');
  }
}
