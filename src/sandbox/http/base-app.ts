import type { IncomingHttpHeaders } from 'node:http';
import { Hono } from 'hono';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../refusal.js';
import type { SandboxEnv } from './env.js';
import { readBody } from './read-body.js';

export interface SeenRequest {
  method: string;
  /** With the query string. */
  path: string;
  headers: IncomingHttpHeaders;
  /** Parsed JSON; for an upload, the list of parts under each part name. */
  body: unknown;
}

export interface TransportOptions {
  latencyMs?: number;
  /** Sees every request, refused ones too, before it is handled. */
  onRequest?: (request: SeenRequest) => void;
}

export function bearerToken(authorization = ''): string {
  return /^Bearer (\S+)$/i.exec(authorization)?.[1] ?? '';
}

/** What both tenants share: reading bodies, latency, and errors as JSON. */
export function createBaseApp(
  { latencyMs = 0, onRequest }: TransportOptions,
  maxJsonBytes?: number,
): Hono<SandboxEnv> {
  const app = new Hono<SandboxEnv>();
  app.use(async (c, next) => {
    const { incoming, outgoing } = c.env;
    // Lets a recording say truthfully where it came from.
    outgoing.setHeader('Server', 'suppa-sandbox');
    try {
      c.set('body', await readBody(incoming, incoming.headers['content-type'], maxJsonBytes));
    } finally {
      onRequest?.({
        method: c.req.method,
        path: incoming.url ?? '',
        headers: incoming.headers,
        body: c.get('body'),
      });
    }
    // Unreferenced, so that a pending delay cannot keep a closed sandbox's process alive.
    if (latencyMs > 0) await sleep(latencyMs, undefined, { ref: false });
    await next();
  });
  app.notFound((c) =>
    c.json({ statusCode: 404, message: `Cannot ${c.req.method} ${c.req.path}` }, 404),
  );
  app.onError((error, c) => {
    const statusCode = error instanceof Refusal ? error.status : 500;
    return c.json({ statusCode, message: error.message }, statusCode);
  });
  return app;
}
