import { bufferToFormData } from 'hono/utils/buffer';
import { badRequest, Refusal } from '../refusal.js';

const MEGABYTE = 2 ** 20;
const MAX_JSON_BYTES = 16 * MEGABYTE;
const MAX_UPLOAD_BYTES = 128 * MEGABYTE;
const MAX_JSON_DEPTH = 64;

async function readBytes(stream: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Read to the end even past the limit: a client that is cut off never sees the 413.
  for await (const chunk of stream) {
    size += chunk.length;
    if (size <= limit) chunks.push(chunk);
  }
  if (size > limit) throw new Refusal(413, `The body is larger than ${limit / MEGABYTE} MB`);
  return Buffer.concat(chunks);
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}

export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw badRequest('Invalid JSON');
  }
  if (isDeeperThan(value, MAX_JSON_DEPTH)) throw badRequest('The JSON is nested too deeply');
  return value;
}

async function parseMultipart(
  bytes: Buffer,
  contentType: string,
): Promise<Record<string, unknown[]>> {
  const form = await bufferToFormData(new Uint8Array(bytes).buffer, contentType).catch(() => {
    throw badRequest('Invalid multipart body');
  });
  return Object.fromEntries([...form.keys()].map((name) => [name, form.getAll(name)]));
}

export async function readBody(
  stream: AsyncIterable<Uint8Array>,
  contentType = '',
): Promise<unknown> {
  const isMultipart = /^multipart\/form-data/i.test(contentType);
  const bytes = await readBytes(stream, isMultipart ? MAX_UPLOAD_BYTES : MAX_JSON_BYTES);
  if (bytes.length === 0) return undefined;
  if (isMultipart) return parseMultipart(bytes, contentType);
  if (!/^application\/json/i.test(contentType))
    throw badRequest('Content-Type must be application/json');
  return parseJson(bytes.toString('utf8'));
}
