import { addAbortSignal, Readable } from 'node:stream';
import type * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import type { Json } from '../../../domain/base/json.js';
import { readDecimal } from '../../../domain/base/text/numbers.js';
import { withoutAccessKeys } from '../../../domain/core/trimming/access-keys.js';
import type { Bytes, Download } from '../../../domain/ports/files-api.js';
import { isPage, unreadableReply, type Attempted, type FailedAttempt } from './failures.js';
import type { IdleTimeout } from './idle-timeout.js';
import { anyJson } from './replies.js';
import type { HttpReply } from './transport.js';

export type Read<Value> = { value: Value } | FailedAttempt;

export function parseReply<Reply>(
  attempted: Attempted,
  text: string,
  schema: z.ZodType<Reply>,
  untrimmed = false,
): Read<Reply> {
  if (isPage(text)) return unreadableReply(attempted, 'is an HTML page, not data');
  let json: Json;
  try {
    json = text.trim() === '' ? null : anyJson.parse(JSON.parse(text));
  } catch {
    return { ...unreadableReply(attempted, 'is not whole JSON'), passing: true };
  }
  const parsed = schema.safeParse(untrimmed ? json : withoutAccessKeys(json));
  if (parsed.success) return { value: parsed.data };
  const [issue] = parsed.error.issues;
  const place = toDotPath(issue?.path ?? []) || 'its root';
  return unreadableReply(
    attempted,
    `has an unexpected shape at ${place} (${issue?.message ?? ''})`,
  );
}

export function downloadOf(
  attempted: Attempted,
  { headers, stream = Readable.from([]) }: HttpReply,
  timeout: IdleTimeout,
): Download {
  // An error before the first read is thrown by that read.
  addAbortSignal(timeout.signal, stream).on('error', () => undefined);
  async function* bytes(): Bytes {
    try {
      yield* timeout.renewedBy(stream);
    } catch (cause) {
      throw timeout.failure(attempted, cause).error;
    } finally {
      timeout.end();
    }
  }
  return {
    size: headers['content-encoding'] ? undefined : readDecimal(headers['content-length'] ?? ''),
    mimeType: headers['content-type']?.split(';')[0]?.trim().toLowerCase(),
    bytes: bytes(),
    close() {
      timeout.end();
      stream.destroy();
    },
  };
}
