import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { SuppaError } from '../../../domain/base/errors.js';
import type { RequestCounter } from '../../../domain/ports/team-store.js';
import { answerOverHttp } from './http-answer.js';
import type { McpServerParts } from './mcp-server.js';

export interface HttpLimits {
  /** Names that `Host` and `Origin` may have. */
  hosts: string[];
  requestsPerMinute: number;
  warn: (text: string) => void;
}

/** How callers are known. */
export interface HttpAccess {
  /** What follows `Bearer` in the header of a 401. */
  challenge: string;
  /** What a 401 says. */
  advice: string;
  /** The server as the owner of this token has it, or nothing if the token is no good. */
  admit: (token: string) => Promise<McpServerParts | undefined>;
  countRequest: RequestCounter;
  /** Where people sign in. */
  routes?: Hono<{ Bindings: HttpBindings }>;
  close?: () => Promise<void>;
}
const LARGEST_BODY = 4_000_000;
/** Behind a proxy, a whole team comes from one address. */
const CALLERS_PER_ADDRESS = 100;

type Env = { Bindings: HttpBindings; Variables: { parts: McpServerParts } };

function turnAway(
  c: Context,
  status: 400 | 401 | 403 | 405 | 413 | 429 | 503,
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

function requireToken({ admit, advice, challenge }: HttpAccess): MiddlewareHandler<Env> {
  return async (c, next) => {
    const token = /^Bearer +([!-~]+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    const parts = token === undefined ? undefined : await admit(token);
    if (!parts) {
      const error = token === undefined ? '' : 'error="invalid_token", ';
      return turnAway(c, 401, advice, { 'WWW-Authenticate': `Bearer ${error}${challenge}` });
    }
    c.set('parts', parts);
    return next();
  };
}

function limitRate(
  { countRequest }: HttpAccess,
  most: number,
  keyOf: (c: Context<Env>) => string,
): MiddlewareHandler<Env> {
  return async (c, next) => {
    const { count, msLeft } = await countRequest(keyOf(c));
    if (count <= most) return next();
    return turnAway(c, 429, 'Too many requests for SUPPA_HTTP_RATE.', {
      'Retry-After': String(Math.ceil(msLeft / 1000)),
    });
  };
}

async function answer(c: Context<Env>): Promise<Response> {
  const parsedBody = await c.req.json<unknown>().catch(() => undefined);
  // A batch would count as one request.
  if (parsedBody === undefined || Array.isArray(parsedBody))
    return turnAway(c, 400, 'Send one JSON-RPC message.');
  return answerOverHttp(c.req.raw, parsedBody, c.env, c.var.parts);
}

export function httpApp(
  access: HttpAccess,
  { hosts, requestsPerMinute, warn }: HttpLimits,
): Hono<Env> {
  const app = new Hono<Env>();
  app
    .get('/health', (c) => c.json({ status: 'ok' }))
    .use(
      limitRate(
        access,
        requestsPerMinute * CALLERS_PER_ADDRESS,
        (c) => `address ${c.env.incoming.socket.remoteAddress ?? ''}`,
      ),
    )
    .use(
      '/mcp',
      checkNames(hosts),
      requireToken(access),
      limitRate(access, requestsPerMinute, (c) => `caller ${c.var.parts.caller?.id ?? ''}`),
      bodyLimit({
        maxSize: LARGEST_BODY,
        onError: (c) => turnAway(c, 413, `A request may have ${LARGEST_BODY} bytes.`),
      }),
    )
    .post('/mcp', answer)
    .all('/mcp', (c) =>
      turnAway(c, 405, 'This server keeps no session: use POST.', { Allow: 'POST' }),
    );
  if (access.routes) app.route('/', access.routes);
  // Not a 401, at which a host would forget a sign-in that is still good.
  app.onError((error, c) => {
    warn(error instanceof SuppaError ? error.message : (error.stack ?? error.message));
    return turnAway(c, 503, 'The server cannot answer now. Its log says why.');
  });
  return app;
}
