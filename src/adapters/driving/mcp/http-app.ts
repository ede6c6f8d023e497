import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import { SuppaError } from '../../../domain/base/errors.js';
import type { ServerPages } from '../../../domain/ports/consent.js';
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
  /** What follows `Bearer` in the header of a 401 at this path. */
  challengeAt: (path: string) => string;
  pages: ServerPages;
  /** Where people reach the server, if it knows. */
  origin: string | undefined;
  /** What a 401 says. */
  advice: string;
  /** The server as the owner of this token has it, or nothing if the token is no good. */
  admit: (token: string) => Promise<McpServerParts | undefined>;
  countRequest: RequestCounter;
  /** Where people sign in. */
  routes?: Hono<{ Bindings: HttpBindings }>;
  close?: () => Promise<void>;
}
const PATHS = ['/mcp', '/mcp/'];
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

/**
 * Keeps a web page from reaching the server through a name that it has pointed here. Where people
 * sign in, any page may call, since only a token that a person gave to its host gets it anywhere.
 */
function checkNames(hosts: string[], takesAnyOrigin: boolean): MiddlewareHandler<Env> {
  const isKnown = (url: string): boolean =>
    URL.canParse(url) && hosts.includes(new URL(url).hostname);
  return async (c, next) => {
    const origin = takesAnyOrigin ? undefined : c.req.header('origin');
    if (
      isKnown(`http://${c.req.header('host') ?? ''}`) &&
      (origin === undefined || isKnown(origin))
    )
      return next();
    return turnAway(c, 403, 'SUPPA_HTTP_ALLOWED_HOSTS does not include this Host or Origin.');
  };
}

/** Only an origin that has passed `checkNames` gets this far. */
function allowOrigin(): MiddlewareHandler<Env> {
  const allow = cors({
    origin: (origin) => origin,
    allowMethods: ['GET', 'POST', 'DELETE'],
    exposeHeaders: ['WWW-Authenticate', 'Mcp-Session-Id', 'Retry-After'],
    maxAge: 3600,
  });
  return (c, next) => (c.req.header('origin') === undefined ? next() : allow(c, next));
}

const isBrowser = (c: Context): boolean =>
  !PATHS.includes(c.req.path) && (c.req.header('accept') ?? '').includes('text/html');

const pageOf = (c: Context, page: string, status: 200 | 429 | 503): Response =>
  c.html(page, status, {
    'Content-Security-Policy':
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
  });

const languageOf = (c: Context): string => c.req.header('accept-language') ?? '';

function requireToken({ admit, advice, challengeAt }: HttpAccess): MiddlewareHandler<Env> {
  return async (c, next) => {
    const token = /^Bearer +([!-~]+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    const parts = token === undefined ? undefined : await admit(token);
    if (!parts) {
      const error = token === undefined ? '' : 'error="invalid_token", ';
      return turnAway(c, 401, advice, {
        'WWW-Authenticate': `Bearer ${error}${challengeAt(c.req.path)}`,
      });
    }
    c.set('parts', parts);
    return next();
  };
}

function limitRate(
  { countRequest, pages }: HttpAccess,
  most: number,
  keyOf: (c: Context<Env>) => string,
): MiddlewareHandler<Env> {
  return async (c, next) => {
    const { count, msLeft } = await countRequest(keyOf(c));
    if (count <= most) return next();
    if (isBrowser(c)) return pageOf(c, await pages.away(languageOf(c)), 429);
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
    .get('/', async (c) => {
      const url = `${access.origin ?? new URL(c.req.url).origin}/mcp`;
      return pageOf(c, await access.pages.home(languageOf(c), url), 200);
    })
    .on('ALL', PATHS, checkNames(hosts, access.routes !== undefined), allowOrigin())
    .use(
      limitRate(
        access,
        requestsPerMinute * CALLERS_PER_ADDRESS,
        (c) => `address ${c.env.incoming.socket.remoteAddress ?? ''}`,
      ),
    )
    .on(
      'ALL',
      PATHS,
      requireToken(access),
      limitRate(access, requestsPerMinute, (c) => `caller ${c.var.parts.caller?.id ?? ''}`),
      bodyLimit({
        maxSize: LARGEST_BODY,
        onError: (c) => turnAway(c, 413, `A request may have ${LARGEST_BODY} bytes.`),
      }),
    )
    .on('POST', PATHS, answer)
    .on('ALL', PATHS, (c) =>
      turnAway(c, 405, 'This server keeps no session: use POST.', { Allow: 'POST' }),
    );
  if (access.routes) app.route('/', access.routes);
  // Not a 401, at which a host would forget a sign-in that is still good.
  app.onError(async (error, c) => {
    warn(error instanceof SuppaError ? error.message : (error.stack ?? error.message));
    if (isBrowser(c)) return pageOf(c, await access.pages.away(languageOf(c)), 503);
    return turnAway(c, 503, 'The server cannot answer now. Its log says why.');
  });
  return app;
}
