import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import type { SandboxEnv } from './env.js';

const LOOPBACK = '127.0.0.1';

export interface Listener {
  url: string;
  app: Hono<SandboxEnv>;
  close: () => Promise<void>;
}

/** The app is made once the port is known, since tokens are bound to the URL. */
export async function listen(
  port: number,
  createApp: (url: string) => Hono<SandboxEnv>,
): Promise<Listener> {
  // Longer than clients keep a socket, so that none is closed just as it is being reused.
  const server = createServer({ keepAliveTimeout: 120_000 });
  await once(server.listen(port, LOOPBACK), 'listening');
  const address = server.address();
  const url = `http://${LOOPBACK}:${typeof address === 'object' && address ? address.port : port}`;
  const app = createApp(url);
  // The sandbox may share a process with its client, whose Request and Response must stay Node's.
  const handle = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  server.on('request', (request, response) => void handle(request, response));
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url, app, close };
}
