import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono, type MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { ACCESSES, type Access, type Consent } from '../../../domain/ports/consent.js';
import type { RequestCounter } from '../../../domain/ports/team-store.js';
import { openConsent } from './consents.js';
import { CONSENT_PATH, createProvider, ROUTES, type ProviderParts } from './provider.js';
import { accessIn, scopeOf } from './scopes.js';

const RESOURCE_METADATA = '/.well-known/oauth-protected-resource';
/** Exactly these, since the library would also take other spellings, which no limit counts. */
const PROVIDER_PATHS = [
  ...Object.values(ROUTES),
  `${ROUTES.authorization}/:consent`,
  '/.well-known/oauth-authorization-server',
  '/.well-known/openid-configuration',
];
const REGISTRATIONS_PER_MINUTE = 60;

type Env = { Bindings: HttpBindings };

export interface AuthorizationParts extends Omit<ProviderParts, 'mayRegister'> {
  consentPages: (open: (connection: HttpBindings) => Promise<Consent | undefined>) => Hono<Env>;
  countRequest: RequestCounter;
}

export interface AuthorizationServer {
  routes: Hono<Env>;
  /** What follows `Bearer` in the header of a 401 at this path. */
  challengeAt: (path: string) => string;
  /** Nothing for a token that is not ours, has run out, or was made for another resource. */
  verify(token: string): Promise<{ grantId: string; access: Access } | undefined>;
}

const limitRegistrations =
  (countRequest: RequestCounter): MiddlewareHandler =>
  async (c, next) => {
    const { count, msLeft } = await countRequest('registrations');
    if (count <= REGISTRATIONS_PER_MINUTE) return next();
    c.header('Retry-After', String(Math.ceil(msLeft / 1000)));
    return c.json({ error: 'temporarily_unavailable' }, 429);
  };

export function authorizationServer(parts: AuthorizationParts): AuthorizationServer {
  const { origin, resource, logger } = parts;
  const mayRegister = async (): Promise<boolean> =>
    (await parts.countRequest('registrations')).count <= REGISTRATIONS_PER_MINUTE;
  const provider = createProvider({ ...parts, mayRegister });
  provider.on('server_error', (_ctx, error) => logger.log('error', `OAuth: ${error.message}`));
  const handle = provider.callback();
  const { host, protocol } = new URL(origin);
  const metadata = {
    resource_name: 'Suppa',
    authorization_servers: [origin],
    scopes_supported: ACCESSES,
    bearer_methods_supported: ['header'],
  };

  const routes = new Hono<Env>();
  routes
    // No cookie counts at these, so a host in a browser may call them.
    .on('OPTIONS', ['/.well-known/*', '/oauth/*'], cors({ maxAge: 3600 }))
    // A host compares the resource with the URL that was typed, to the slash.
    .on(
      'GET',
      ['', '/mcp', '/mcp/'].map((path) => RESOURCE_METADATA + path),
      cors(),
      (c) =>
        c.json({ resource: c.req.path.endsWith('/') ? `${resource}/` : resource, ...metadata }),
    )
    .use(async (c, next) => {
      // The library builds its addresses from these, and neither a proxy nor a caller may choose them.
      const forwarded = { 'x-forwarded-host': host, 'x-forwarded-proto': protocol.slice(0, -1) };
      Object.assign(c.env.incoming.headers, forwarded);
      await next();
    })
    .route(
      CONSENT_PATH,
      parts.consentPages((connection) => openConsent(provider, parts, connection)),
    )
    .post(ROUTES.registration, limitRegistrations(parts.countRequest))
    .on('ALL', PROVIDER_PATHS, async ({ env, req }) => {
      if (req.path === ROUTES.registration)
        env.outgoing.setHeader('Access-Control-Allow-Origin', '*');
      await handle(env.incoming, env.outgoing);
      return RESPONSE_ALREADY_SENT;
    });

  return {
    routes,
    challengeAt: (path) =>
      `resource_metadata="${origin}${RESOURCE_METADATA}${path}", scope="${scopeOf('admin')}"`,
    async verify(token) {
      const found = await provider.AccessToken.find(token);
      if (found?.aud !== resource || found.isExpired || !found.scopes.has('read')) return undefined;
      return { grantId: found.grantId, access: accessIn(found.scope) };
    },
  };
}
