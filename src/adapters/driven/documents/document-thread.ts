import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { invalidArgument, messageOf, SuppaError } from '../../../domain/base/errors.js';
import { quote } from '../../../domain/base/text/quote.js';
import { DOCUMENT_LIMITS, type Documents } from '../../../domain/ports/documents.js';
import type { Results, Task, Tasks } from './document-worker.js';

/** Each may take all of its memory, so a team's further files wait. */
const MOST_AT_ONCE = 2;
const LOOK_MS = 50;

type Limits = typeof DOCUMENT_LIMITS;
type Reply<Result> = { result: Result } | { failure: string };

const unreadable = (name: string, why: string): SuppaError =>
  invalidArgument(
    `${quote(name)} cannot be read: ${why.replace(/\.$/, '')}.`,
    'Open it in the program that made it, correct that, and save it again.',
  );

function inThread<Name extends Task>(
  request: { task: Name; given: Tasks[Name] },
  { seconds, megabytes }: Limits,
  signal: AbortSignal | undefined,
  threads: () => number,
): Promise<Results[Name]> {
  const [{ name }, start, memory] = [
    request.given.file,
    performance.now(),
    process.memoryUsage.rss(),
  ];
  const worker = new Worker(new URL('document-worker.js', import.meta.url), {
    workerData: request,
    execArgv: [],
    // The PDF library prints its warnings, and stdout is the protocol's.
    stdout: true,
    stderr: true,
    resourceLimits: { maxOldGenerationSizeMb: megabytes, maxYoungGenerationSizeMb: 8 },
  });
  for (const stream of [worker.stdout, worker.stderr]) stream.resume();
  const tooLarge = (): SuppaError =>
    unreadable(name, `it needs more than ${megabytes} MB of memory`);
  let watch: NodeJS.Timeout | undefined;
  return new Promise<Results[Name]>((resolve, reject) => {
    watch = setInterval(() => {
      if (signal?.aborted)
        reject(new SuppaError('cancelled', 'The call was cancelled.', 'Call again when ready.'));
      if (performance.now() - start > seconds * 1000)
        reject(unreadable(name, `it takes more than ${seconds} seconds`));
      // A thread's own limit covers its heap, and not what it unpacks.
      if (process.memoryUsage.rss() - memory > threads() * megabytes * 1e6) reject(tooLarge());
    }, LOOK_MS);
    worker
      .on('message', (reply: Reply<Results[Name]>) =>
        'result' in reply ? resolve(reply.result) : reject(unreadable(name, reply.failure)),
      )
      .on('error', (error) =>
        reject(/memory/i.test(messageOf(error)) ? tooLarge() : unreadable(name, messageOf(error))),
      )
      .on('exit', () => reject(unreadable(name, 'it is damaged')));
  }).finally(() => {
    clearInterval(watch);
    return worker.terminate();
  });
}

/** Each file gets a thread of its own, which is ended when it passes a limit. */
export function documentThreads(limits = DOCUMENT_LIMITS): Documents {
  const inTurn = pLimit(MOST_AT_ONCE);
  const run = <Name extends Task>(
    task: Name,
    given: Tasks[Name],
    signal: AbortSignal | undefined,
  ): Promise<Results[Name]> =>
    inTurn(() => inThread({ task, given }, limits, signal, () => inTurn.activeCount));
  return {
    read: (file, format, signal) => run('read', { file, format }, signal),
    shrink: (file, signal) => run('shrink', { file }, signal),
    scansOf: (file, pages, signal) => run('scans', { file, pages }, signal),
    examine: (file, signal) => run('examine', { file }, signal),
    fill: (file, scopes, signal) => run('fill', { file, scopes }, signal),
    compose: (html, signal) => run('compose', { file: { name: 'markdown' }, html }, signal),
  };
}
