import type { Bytes } from '../../ports/files-api.js';

/** Passes bytes on, and tells how many have gone by. */
export async function* countBytes(bytes: Bytes, report: (count: number) => void): Bytes {
  let count = 0;
  for await (const chunk of bytes) {
    report((count += chunk.length));
    yield chunk;
  }
}

/** The whole content, or nothing as soon as it passes `limit`. */
export async function bytesUpTo(bytes: Bytes, limit: number): Promise<Uint8Array | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    if ((size += chunk.length) > limit) return undefined;
    chunks.push(chunk);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

export async function* bytesOf(text: string): Bytes {
  yield new TextEncoder().encode(text);
}
