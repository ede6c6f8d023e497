import { deflateSync, inflateSync } from 'fflate';
import * as z from 'zod';
import { BYTES_AT_ONCE, bytesIn, ROWS_AT_ONCE } from '../../base/batches.js';
import type { JsonObject } from '../../base/json.js';
import { jsonObject } from '../../core/call/argument-types.js';

/** `awaits` says that it points at a record which is yet to be made. */
export type NewRow = { number: number; values: JsonObject; awaits: boolean };

const batchShape = z.array(
  z.object({ number: z.number(), values: jsonObject, awaits: z.boolean() }),
);

/**
 * The checked rows that wait to be created, compressed. Reading the source again instead would
 * write whatever it held by then.
 */
export class NewRows {
  count = 0;
  private readonly sealed: Uint8Array[] = [];
  private open: string[] = [];
  private openBytes = 0;

  add(row: NewRow): void {
    const text = JSON.stringify(row);
    this.count += 1;
    const bytes = bytesIn(text);
    if (this.open.length === ROWS_AT_ONCE || this.openBytes + bytes > BYTES_AT_ONCE) this.seal();
    this.open.push(text);
    this.openBytes += bytes;
  }

  seal(): void {
    if (this.open.length === 0) return;
    const text = `[${this.open.join(',')}]`;
    this.sealed.push(deflateSync(new TextEncoder().encode(text), { level: 1 }));
    [this.open, this.openBytes] = [[], 0];
  }

  /** One request's worth at a time. */
  *batches(): Generator<NewRow[]> {
    for (const bytes of this.sealed)
      yield batchShape.parse(JSON.parse(new TextDecoder().decode(inflateSync(bytes))));
  }
}
