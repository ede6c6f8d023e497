import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { invalidArgument, messageOf, SuppaError } from '../../../domain/base/errors.js';
import {
  SQL_LIMITS,
  type SqlDatabase,
  type SqlEngine,
  type SqlFacts,
  type SqlFault,
  type SqlPage,
  type SqlTable,
  type SqlValue,
  type Statement,
} from '../../../domain/ports/sql.js';
import type { Reply, Request } from './messages.js';

/** Each may take all of its memory, so a team's further queries wait. */
const MOST_AT_ONCE = 3;
/** Of the whole limit, the shares of SQLite's heap and of the worker's own. */
const [SQLITE_SHARE, WORKER_SHARE] = [0.6, 0.2];

const SIMPLIFY =
  'Check that each join has its condition and each recursion its end, or read fewer rows with scope_json.';

const cancelled = (): SuppaError =>
  new SuppaError('cancelled', 'The query was cancelled.', 'Call again when ready.');

type Waiting = { resolve: (reply: Reply) => void; reject: (error: SuppaError) => void };

/** SQLite runs synchronously, so it has a thread, which is ended when it takes too long. */
class SqliteThread implements SqlDatabase {
  private readonly worker: Worker;
  private readonly waiting: Waiting[] = [];
  private failure: SuppaError | undefined;

  constructor(
    now: number,
    private readonly limits: typeof SQL_LIMITS,
    private readonly signal: AbortSignal | undefined,
    onExit: () => void,
  ) {
    this.worker = new Worker(new URL('sqlite-worker.js', import.meta.url), {
      workerData: { now, heapBytes: limits.megabytes * SQLITE_SHARE * 1e6 },
      execArgv: [],
      // The library prints a statement that fails, and stdout is the protocol's.
      stdout: true,
      stderr: true,
      resourceLimits: {
        maxOldGenerationSizeMb: limits.megabytes * WORKER_SHARE,
        maxYoungGenerationSizeMb: 8,
      },
    });
    for (const stream of [this.worker.stdout, this.worker.stderr]) stream.resume();
    this.worker
      .on('message', (reply: Reply) => this.waiting.shift()?.resolve(reply))
      .on('error', (error) => this.fail(this.crashOf(error)))
      .on('exit', onExit);
    signal?.addEventListener('abort', this.cancel);
  }

  async define(table: SqlTable): Promise<void> {
    await this.tell({ do: 'define', table });
  }

  async examine(sql: string): Promise<Statement | SqlFault> {
    const { statement, failure } = await this.within(
      this.limits.seconds * 1000,
      this.ask({ do: 'examine', sql }),
    );
    const examined = statement ?? failure;
    if (examined) return examined;
    throw new TypeError('The SQL engine gave no answer.');
  }

  async insert(table: string, columns: string[], rows: SqlValue[][]): Promise<void> {
    await this.tell({ do: 'insert', table, columns, json: JSON.stringify(rows) });
  }

  async complete(facts: SqlFacts): Promise<void> {
    await this.tell({ do: 'complete', facts });
  }

  async *rows(sql: string, offset: number, most: number): AsyncGenerator<SqlPage> {
    let msLeft = this.limits.seconds * 1000;
    const timed = async (request: Request): Promise<Reply> => {
      const start = performance.now();
      const reply = await this.within(msLeft, this.tell(request));
      msLeft -= performance.now() - start;
      return reply;
    };
    await timed({ do: 'start', sql, offset });
    for (let left = most; left > 0;) {
      const { page } = await timed({ do: 'next', most: left });
      if (!page || page.rows.length === 0) return;
      left -= page.rows.length;
      yield page;
    }
  }

  async close(): Promise<void> {
    this.signal?.removeEventListener('abort', this.cancel);
    this.fail(cancelled());
    await this.worker.terminate();
  }

  private ask(request: Request): Promise<Reply> {
    if (this.failure) return Promise.reject(this.failure);
    this.worker.postMessage(request);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  private async tell(request: Request): Promise<Reply> {
    const reply = await this.ask(request);
    if (!reply.failure) return reply;
    const { fault, message } = reply.failure;
    throw fault === 'memory'
      ? this.outOfMemory()
      : invalidArgument(`The query failed: ${message}.`, 'Correct it and call again.');
  }

  private within(ms: number, reply: Promise<Reply>): Promise<Reply> {
    const message = `The query was stopped after ${this.limits.seconds} seconds.`;
    const timer = setTimeout(() => this.fail(invalidArgument(message, SIMPLIFY)), Math.max(ms, 0));
    return reply.finally(() => clearTimeout(timer));
  }

  private outOfMemory(): SuppaError {
    return invalidArgument(`The query needs more than ${this.limits.megabytes} MB.`, SIMPLIFY);
  }

  private crashOf(error: unknown): SuppaError {
    const message = messageOf(error);
    return /memory limit/i.test(message)
      ? this.outOfMemory()
      : new SuppaError('internal', `The SQL engine failed: ${message}`, 'Please report this.');
  }

  private readonly cancel = (): void => this.fail(cancelled());

  private fail(error: SuppaError): void {
    this.failure ??= error;
    for (const { reject } of this.waiting.splice(0)) reject(this.failure);
    void this.worker.terminate();
  }
}

declare const WebAssembly: { compile(bytes: Uint8Array): Promise<unknown> };

/** V8 shares a program among threads while one holds it, which halves the cost of each later query's start. */
let compiled: Promise<unknown> | undefined;
const compile = async (): Promise<unknown> =>
  WebAssembly.compile(await readFile(new URL('sqlite3.wasm', import.meta.url)));

export function sqliteEngine(limits = SQL_LIMITS): SqlEngine {
  const exits = new Set<Promise<void>>();
  return {
    async open(now, signal) {
      await (compiled ??= compile());
      while (exits.size >= MOST_AT_ONCE) await Promise.race(exits);
      if (signal?.aborted) throw cancelled();
      let onExit = (): void => undefined;
      const exit = new Promise<void>((resolve) => {
        onExit = () => {
          exits.delete(exit);
          resolve();
        };
      });
      const thread = new SqliteThread(now, limits, signal, onExit);
      exits.add(exit);
      return thread;
    },
  };
}
