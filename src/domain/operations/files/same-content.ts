import type { Download } from '../../ports/files-api.js';

/** Reads both only as far as they agree. */
export async function haveSameContent(one: Download, other: Download): Promise<boolean> {
  if (one.size !== undefined && other.size !== undefined && one.size !== other.size) return false;
  const theirs = other.bytes[Symbol.asyncIterator]();
  let held: Uint8Array = new Uint8Array();
  async function refill(): Promise<boolean> {
    while (held.length === 0) {
      const next = await theirs.next();
      if (next.done) return false;
      held = next.value;
    }
    return true;
  }
  try {
    for await (const chunk of one.bytes)
      for (let at = 0; at < chunk.length;) {
        if (!(await refill())) return false;
        const ours = chunk.subarray(at, at + held.length);
        if (!ours.every((byte, place) => byte === held[place])) return false;
        [at, held] = [at + ours.length, held.subarray(ours.length)];
      }
    return !(await refill());
  } finally {
    await theirs.return?.();
  }
}
