import { parentPort, workerData } from 'node:worker_threads';
import init from '@sqlite.org/sqlite-wasm';
import * as z from 'zod/mini';
import { stopClockAt } from './calendar-functions.js';
import { faultOf } from './faults.js';
import { GuardedDatabase } from './guarded-database.js';
import type { Reply, Request } from './messages.js';

const { now, heapBytes } = z.object({ now: z.number(), heapBytes: z.number() }).parse(workerData);
stopClockAt(now);
const database = new GuardedDatabase(await init(), heapBytes);

function answer(request: Request): Reply {
  if (request.do === 'examine') return { statement: database.examine(request.sql) };
  if (request.do === 'next') return { page: database.next(request.most) };
  if (request.do === 'define') database.define(request.table);
  if (request.do === 'insert') database.insert(request.table, request.columns, request.json);
  if (request.do === 'complete') database.complete(request.facts);
  if (request.do === 'start') database.start(request.sql, request.offset);
  return {};
}

parentPort?.on('message', (request: Request) => {
  try {
    parentPort?.postMessage(answer(request));
  } catch (error) {
    parentPort?.postMessage({ failure: faultOf(error) } satisfies Reply);
  }
});
