import { spawn, type ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import * as z from 'zod';
import type { Entry } from './entry.js';

/**
 * Text, so that no bundle needs an entry for it. It outlives Ctrl+C, which a renewal must too.
 * Left to choose, the library falls back on headless Linux to a store that forgets at a reboot.
 */
const PROGRAM = `
process.on('SIGINT', () => {});
process.on('message', ({ id, method, service, account, secret }) => {
  try {
    const { Entry } = require(process.argv[1]);
    const entry = new Entry(service, account, { linux: { store: 'secret-service' } });
    process.send({ id, value: entry[method](secret) });
  } catch (error) {
    process.send({ id, failure: String(error.message) });
  }
});`;

const replyShape = z.object({
  id: z.int(),
  value: z.unknown().optional(),
  failure: z.string().optional(),
});

interface Request {
  method: keyof Entry;
  service: string;
  account: string;
  secret?: string;
}

let running: ChildProcess | undefined;
let lastId = 0;

function start(): ChildProcess {
  const library = createRequire(import.meta.url).resolve('@napi-rs/keyring');
  const child = spawn(process.execPath, ['--input-type=commonjs', '-e', PROGRAM, library], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    env: process.env,
  });
  const kill = (): void => void child.kill('SIGKILL');
  const forget = (): void => {
    process.off('exit', kill);
    if (running === child) running = undefined;
  };
  process.on('exit', kill);
  child.setMaxListeners(0).on('exit', forget).on('error', forget).unref();
  child.channel?.unref();
  return child;
}

async function ask(request: Request, signal: AbortSignal): Promise<unknown> {
  const child = (running ??= start());
  const id = ++lastId;
  const kill = (): void => {
    if (running === child) running = undefined;
    child.kill('SIGKILL');
  };
  const { promise, stopListening } = replyTo(child, id);
  signal.addEventListener('abort', kill);
  try {
    child.send({ id, ...request });
    return await promise;
  } finally {
    signal.removeEventListener('abort', kill);
    stopListening();
  }
}

function replyTo(
  child: ChildProcess,
  id: number,
): { promise: Promise<unknown>; stopListening: () => void } {
  let stopListening = (): void => undefined;
  const promise = new Promise((resolve, reject) => {
    const onMessage = (message: unknown): void => {
      const reply = replyShape.safeParse(message).data;
      if (reply?.id !== id) return;
      if (reply.failure === undefined) resolve(reply.value);
      else reject(new Error(reply.failure));
    };
    const onExit = (): void => reject(new Error('the process that asks it ended with no answer'));
    child.on('message', onMessage).on('exit', onExit).on('error', reject);
    stopListening = () => child.off('message', onMessage).off('exit', onExit).off('error', reject);
  });
  return { promise, stopListening };
}

/**
 * On Linux the library connects to D-Bus on the calling thread, so a silent bus would stop every
 * timer and every other call. A worker would then block the exit; only a process can be ended.
 */
export function secretServiceEntry(service: string, account: string): Entry {
  const entry = { service, account };
  return {
    getPassword: async (signal) =>
      z
        .string()
        .nullish()
        .parse(await ask({ ...entry, method: 'getPassword' }, signal)) ?? null,
    async setPassword(secret, signal) {
      await ask({ ...entry, method: 'setPassword', secret }, signal);
    },
    deleteCredential: async (signal) =>
      (await ask({ ...entry, method: 'deleteCredential' }, signal)) === true,
  };
}
