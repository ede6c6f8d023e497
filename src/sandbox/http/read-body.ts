import busboy from 'busboy';
import { pipeline } from 'node:stream/promises';
import { badRequest, Refusal } from '../refusal.js';

const MEGABYTE = 2 ** 20;
const MAX_JSON_BYTES = 16 * MEGABYTE;
const MAX_UPLOAD_BYTES = 1024 * MEGABYTE;
const MAX_JSON_DEPTH = 64;

async function readBytes(stream: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Read to the end even past the limit: a client that is cut off never sees the 413.
  for await (const chunk of stream) {
    size += chunk.length;
    if (size <= limit) chunks.push(chunk);
  }
  if (size > limit) throw new Refusal(413, 'request entity too large');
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

export class SentFile {
  constructor(
    readonly fileName: string,
    readonly mimeType: string,
    readonly content: Buffer,
  ) {}
}

/** Assumed: names are read as Node's servers read them, as raw UTF-8 with escaped quotes. */
async function parseMultipart(
  bytes: Buffer,
  contentType: string,
): Promise<Record<string, unknown[]>> {
  const parts = new Map<string, unknown[]>();
  const add = (name: string, part: unknown): void =>
    void parts.set(name, [...(parts.get(name) ?? []), part]);
  try {
    const parser = busboy({
      headers: { 'content-type': contentType },
      defParamCharset: 'utf8',
      preservePath: true,
    });
    parser.on('field', add).on('file', (name, stream, { filename, mimeType }) => {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', () => undefined);
      stream.on('end', () =>
        add(name, new SentFile(filename ?? '', mimeType, Buffer.concat(chunks))),
      );
    });
    await pipeline([bytes], parser);
  } catch {
    throw badRequest('Invalid multipart body');
  }
  return Object.fromEntries(parts);
}

export async function readBody(
  stream: AsyncIterable<Uint8Array>,
  contentType = '',
  maxJsonBytes = MAX_JSON_BYTES,
): Promise<unknown> {
  const isMultipart = /^multipart\/form-data/i.test(contentType);
  const bytes = await readBytes(stream, isMultipart ? MAX_UPLOAD_BYTES : maxJsonBytes);
  if (bytes.length === 0) return undefined;
  if (isMultipart) return parseMultipart(bytes, contentType);
  if (!/^application\/json/i.test(contentType))
    throw badRequest('Content-Type must be application/json');
  return parseJson(bytes.toString('utf8'));
}
