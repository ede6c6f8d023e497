import { SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { toBase64 } from '../../base/text/base64.js';
import { quote } from '../../base/text/quote.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { Bytes } from '../../ports/files-api.js';
import type { Destination, SavedFile } from '../../ports/local-files.js';
import { bytesUpTo } from './count-bytes.js';

/** In base64, and with the rest of the answer, that is under 1 MB. */
export const LARGEST_EMBEDDED_KB = 700;

/** Of the characters that an answer may have. */
const SHARE_FOR_TEXT = 0.75;
const TEXT_TYPE = /^text\/|[/+](json|x-ndjson|xml|yaml)$/;

interface Delivery {
  bytes: Bytes;
  mimeType: string | undefined;
  /** Where it is known beforehand. */
  size?: number | undefined;
  /** What to do if it does not fit an answer. */
  ifTooLarge: string;
}

/** For a file in the answer, `path` is the URI that it has there. */
export type Delivered = SavedFile & { name?: string; mimeType?: string };

/** Nothing, unless the text gives the very same bytes back. */
function exactText(content: Uint8Array): string | undefined {
  if (content.includes(0)) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(content);
  } catch {
    return undefined;
  }
}

/** The name may be a stranger's, and a host may save the file by it. */
const plainName = (name: string): string =>
  name.replace(/^\.|[/\\:\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069]/gu, '_');

async function embed(context: FileContext, name: string, delivery: Delivery): Promise<Delivered> {
  const { bytes, size = 0, mimeType = 'application/octet-stream' } = delivery;
  const limit = LARGEST_EMBEDDED_KB * 1000;
  const content = size > limit ? undefined : await bytesUpTo(bytes, limit);
  if (!content)
    throw new SuppaError(
      'conflict',
      `${quote(name)} is over the ${LARGEST_EMBEDDED_KB} KB that an answer may carry, so none of it is returned.`,
      delivery.ifTooLarge,
    );
  // A host puts text before its model, and cuts what is too long for that.
  const fits = content.length <= (context.limits.maxChars ?? Infinity) * SHARE_FOR_TEXT;
  const text = fits && TEXT_TYPE.test(mimeType) ? exactText(content) : undefined;
  const uri = `suppa-file:///${encodeURIComponent(name)}`;
  context.embedFile({
    uri,
    mimeType,
    ...(text === undefined ? { blob: toBase64(content) } : { text }),
  });
  context.note(
    forAgent(
      'hint',
      `The whole file is in this result, as an embedded resource${text === undefined ? ' in base64' : ''}. The server keeps no copy.`,
    ),
  );
  return { path: uri, name, mimeType, size: content.length };
}

/** Saves a file, or puts it in the answer where there is no disk. Either way it is whole or absent. */
export function deliverFile(
  context: FileContext,
  to: Destination,
  delivery: Delivery,
): Promise<Delivered> {
  return context.disk.isAbsent && to.path === undefined
    ? embed(context, plainName(to.name), delivery)
    : context.disk.save(to, delivery.bytes);
}
