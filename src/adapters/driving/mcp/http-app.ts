import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { createHash, randomBytes } from 'node:crypto';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { type McpServerParts } from './mcp-server.js';
import { answerOverHttp } from './http-answer.js';

export interface HttpLimits {
  /** Names that `Host` and `Origin` may have. */
  hosts: string[];
  requestsPerMinute: number;
}

const SECRET = randomBytes(32).toString('base64');
const LARGEST_BODY = 4_000_000;
/** Behind a proxy, a whole team comes from one address. */
const CALLERS_PER_ADDRESS = 100;

type Env = { Bindings: HttpBindings; Variables: { token: string } };

function turnAway(
  c: Context,
  status: 400 | 401 | 403 | 405 | 413 | 429,
  message: string,
  headers: Record<string, string> = {},
): Response {
  return c.json(
    { jsonrpc: '2.0', id: null, error: { code: status === 400 ? -32700 : -32000, message } },
    status,
    headers,
  );
}

/** Keeps a web page from reaching the server through a name that it has pointed here. */
function checkNames(hosts: string[]): MiddlewareHandler<Env> {
  const isKnown = (url: string): boolean =>
    URL.canParse(url) && hosts.includes(new URL(url).hostname);
  return async (c, next) => {
    const origin = c.req.header('origin');
    if (
      isKnown(`http://${c.req.header('host') ?? ''}`) &&
      (origin === undefined || isKnown(origin))
    )
      return next();
    return turnAway(c, 403, 'SUPPA_HTTP_ALLOWED_HOSTS does not include this Host or Origin.');
  };
}

const requireToken: MiddlewareHandler<Env> = async (c, next) => {
  const token = /^Bearer +([!-~]+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
  if (token === undefined)
    return turnAway(c, 401, 'Send your own Suppa token as Authorization: Bearer.', {
      'WWW-Authenticate': 'Bearer realm="suppa"',
    });
  c.set('token', token);
  return next();
};

function limitRate(points: number, keyOf: (c: Context<Env>) => string): MiddlewareHandler<Env> {
  const limiter = new RateLimiterMemory({ points, duration: 60 });
  return async (c, next) => {
    const { consumedPoints, msBeforeNext } = await limiter.penalty(keyOf(c));
    if (consumedPoints <= points) return next();
    return turnAway(c, 429, 'Too many requests for SUPPA_HTTP_RATE.', {
      'Retry-After': String(Math.ceil(msBeforeNext / 1000)),
    });
  };
}

async function answer(c: Context<Env>, parts: McpServerParts): Promise<Response> {
  const parsedBody = await c.req.json<unknown>().catch(() => undefined);
  // A batch would count as one request.
  if (parsedBody === undefined || Array.isArray(parsedBody))
    return turnAway(c, 400, 'Send one JSON-RPC message.');
  const { token } = c.var;
  return answerOverHttp(c.req.raw, parsedBody, c.env, {
    ...parts,
    callOptions: { ...parts.callOptions, token },
    caller: { id: createHash('sha256').update(token).digest('base64'), secret: SECRET },
  });
}

export function httpApp(
  parts: McpServerParts,
  { hosts, requestsPerMinute }: HttpLimits,
): Hono<Env> {
  const app = new Hono<Env>();
  app
    .get('/health', (c) => c.json({ status: 'ok' }))
    .use(
      '/mcp',
      checkNames(hosts),
      requireToken,
      limitRate(
        requestsPerMinute * CALLERS_PER_ADDRESS,
        (c) => c.env.incoming.socket.remoteAddress ?? '',
      ),
      limitRate(requestsPerMinute, (c) =>
        createHash('sha256').update(c.var.token).digest('base64'),
      ),
      bodyLimit({
        maxSize: LARGEST_BODY,
        onError: (c) => turnAway(c, 413, `A request may have ${LARGEST_BODY} bytes.`),
      }),
    )
    .post('/mcp', (c) => answer(c, parts))
    .all('/mcp', (c) =>
      turnAway(c, 405, 'This server keeps no session: use POST.', { Allow: 'POST' }),
    );
  return app;
}
