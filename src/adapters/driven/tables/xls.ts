import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import * as z from 'zod';
import { messageOf } from '../../../domain/base/errors.js';
import type { TableReading } from '../../../domain/ports/tables.js';

const MOST_MEMORY_MB = 130;

const reply = z.tuple([z.array(z.object({ name: z.string(), lines: z.array(z.string()) }))]);
const line = z.object({
  number: z.number(),
  cells: z.array(z.union([z.string(), z.number(), z.boolean()])),
  failed: z.array(z.number()).optional(),
});

function explained(error: unknown): Error {
  const message = messageOf(error);
  if (/memory/i.test(message)) return new Error('it is too large for that format');
  // A password puts a workbook of any format into this container.
  return new Error(
    message.includes('missing Workbook') ? 'it has a password, or is no workbook' : message,
  );
}

/** The library holds the whole workbook, so it runs in a worker whose memory is bounded. */
export async function readXls(bytes: Uint8Array): Promise<TableReading[]> {
  const worker = new Worker(new URL('xls-worker.js', import.meta.url), {
    workerData: bytes,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MOST_MEMORY_MB, maxYoungGenerationSizeMb: 8 },
  });
  const [sheets] = reply.parse(
    await once(worker, 'message').catch((error: unknown) => Promise.reject(explained(error))),
  );
  return sheets.map(({ name, lines }) => ({
    name,
    lacksFormats: true,
    async *lines() {
      for (const text of lines) yield line.parse(JSON.parse(text));
    },
  }));
}
