import { getRequestListener } from '@hono/node-server';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import * as z from 'zod';
import { SuppaError } from '../../../domain/errors.js';
import type { PendingSignIn, SignInRequest } from '../../../domain/ports/sign-in-page.js';
import { signInApp } from './sign-in-app.js';

const LOOPBACK = '127.0.0.1';
/** Time for the browser to fetch the last page. */
const LINGER_MS = 1000;

export interface SignInServer extends PendingSignIn {
  close: () => void;
}

/** On the wanted port, or else on a free one. */
async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, LOOPBACK), 'listening').catch(() =>
    once(server.listen(0, LOOPBACK), 'listening'),
  );
  return z.object({ port: z.int() }).parse(server.address()).port;
}

function unfinished(cause: string): SuppaError {
  return new SuppaError('not_signed_in', `The sign-in ${cause}.`, 'Call login again.');
}

export async function startSignInServer(
  request: SignInRequest,
  { port: wanted, lifetimeSeconds }: { port: number; lifetimeSeconds: number },
): Promise<SignInServer> {
  const server = createServer().unref();
  const port = await listen(server, wanted);

  let settle: (outcome: string | SuppaError) => void = () => undefined;
  const outcome = new Promise<string | SuppaError>((resolve) => (settle = resolve));
  const stop = (cause: string): void => {
    settle(unfinished(cause));
    clearTimeout(deadline);
    server.close().closeAllConnections();
  };
  const deadline = setTimeout(
    stop,
    lifetimeSeconds * 1000,
    `was not finished in ${lifetimeSeconds} seconds`,
  ).unref();

  const { app, url } = signInApp(`http://${LOOPBACK}:${port}`, request, (owner) => {
    settle(owner);
    setTimeout(stop, LINGER_MS, 'is over');
  });
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  server.on('request', (incoming, outgoing) => void handle(incoming, outgoing));

  const moved = `Port ${wanted} (SUPPA_MCP_LOGIN_PORT) is taken, so the page is on ${port}.`;
  return {
    url,
    lifetimeSeconds,
    notes: wanted !== 0 && port !== wanted ? [moved] : [],
    close: () => stop('gave way to a newer one'),
    async finished(signal) {
      server.ref();
      if (signal?.aborted) stop('was cancelled');
      signal?.addEventListener('abort', () => stop('was cancelled'));
      const result = await outcome;
      if (typeof result !== 'string') throw result;
      return result;
    },
  };
}
