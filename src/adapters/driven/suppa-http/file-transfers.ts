import { randomUUID } from 'node:crypto';
import mime from 'mime/lite';
import { SuppaError } from '../../../domain/base/errors.js';
import type { JsonObject } from '../../../domain/base/json.js';
import { forAgent } from '../../../domain/base/notices.js';
import { quote } from '../../../domain/base/text/quote.js';
import type {
  Download,
  FileSlot,
  TenantFile,
  Upload,
  Variant,
} from '../../../domain/ports/files-api.js';
import { anyJson } from './replies.js';
import { howToOverride } from './routes.js';
import type { Channel, StreamedBody } from './tenant-client.js';

const DOWNLOAD_ROUTES = {
  original: 'download',
  preview: 'downloadPreview',
  pdf: 'downloadPdf',
} as const;

/**
 * Written here because FormData and the libraries after it turn a quote in a name into %22, which
 * servers then store as it is.
 */
function multipart(meta: JsonObject, file: Upload): StreamedBody {
  const boundary = `suppa-${randomUUID()}`;
  const name = file.name.replace(/[\r\n]/g, ' ').replace(/["\\]/g, '\\$&');
  const part = `--${boundary}\r\nContent-Disposition: form-data; name=`;
  const head = Buffer.from(
    `${part}"meta"\r\n\r\n${JSON.stringify(meta)}\r\n` +
      `${part}"files"; filename="${name}"\r\nContent-Type: ${mime.getType(file.name) ?? 'application/octet-stream'}\r\n\r\n`,
  );
  const tail = Buffer.from(`\r\n--${boundary}--\r\n`);
  const changed = (): Error => new Error(`${file.name} changed while it was being sent`);
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    size: head.length + file.size + tail.length,
    async *read() {
      yield head;
      let left = file.size;
      for await (const chunk of file.read()) {
        if ((left -= chunk.length) < 0) throw changed();
        yield chunk;
      }
      if (left > 0) throw changed();
      yield tail;
    },
  };
}

export async function upload({ send }: Channel, slot: FileSlot, file: Upload): Promise<void> {
  const meta = {
    entityId: slot.entityId,
    recordId: slot.id,
    entityFieldName: slot.field,
    entityName: null,
    type: null,
  };
  await send({
    route: 'upload',
    params: { entity: slot.entity },
    stream: multipart(meta, file),
    reply: anyJson,
  });
}

export async function download(
  { receive, note, wire }: Channel,
  file: TenantFile,
  variant: Variant,
): Promise<Download> {
  const route = DOWNLOAD_ROUTES[variant];
  const received = await receive({ route, params: { id: file.id, filePath: file.filePath ?? '' } });
  const expected = variant === 'original' ? mime.getType(file.fileName) : null;
  const { mimeType = '' } = received;
  // A web app answers any unknown path with its own page, and that must not be saved as the file.
  if (/^(text\/html|application\/json)$/.test(mimeType) && mimeType !== expected) {
    received.close();
    const message = `The tenant answered with ${mimeType}, not with ${quote(file.fileName)}. The route for downloads is assumed.`;
    throw new SuppaError('unconfirmed', message, howToOverride(wire, `routes.${route}`));
  }
  note(forAgent('assumed', 'The route for downloads is assumed.'));
  return {
    ...received,
    mimeType: /^$|octet-stream/.test(mimeType) ? (expected ?? undefined) : mimeType,
  };
}
