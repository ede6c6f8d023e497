import { consentApp } from '../../adapters/driven/sign-in-page/consent-app.js';
import { googleButtonFor } from '../../adapters/driven/sign-in-page/parts/google-button.js';
import {
  authorizationServer,
  type AuthorizationParts,
  type AuthorizationServer,
} from '../../adapters/driving/oauth/authorization-server.js';
import { ownerOf } from '../../domain/core/session/accept-credential.js';
import type { SuppaApi } from '../../domain/ports/suppa-api.js';
import { PACKAGE } from '../../settings/package-info.js';
import type { Settings } from '../../settings/settings.js';

type Shared = 'origin' | 'secrets' | 'pages' | 'values' | 'signIns' | 'countRequest' | 'logger';

const MOST_ACCESS = { readonly: 'read', readwrite: 'write', admin: 'admin' } as const;

/** The authorization server, with the pages on which a person signs in to the tenant. */
export function oauthRoutes(
  settings: Settings,
  tenantOrigin: string,
  connect: (token?: string) => Promise<SuppaApi>,
  parts: Pick<AuthorizationParts, Shared>,
): AuthorizationServer {
  return authorizationServer({
    ...parts,
    resource: `${parts.origin}/mcp`,
    allowsLoopbackClients: settings.SUPPA_OAUTH_ALLOW_LOOPBACK,
    readsClientDocuments: settings.SUPPA_OAUTH_CLIENT_DOCUMENTS,
    userAgent: `${PACKAGE.name}/${PACKAGE.version} (+${parts.origin})`,
    consentPages: (open) =>
      consentApp({
        open,
        logger: parts.logger,
        pageOrigin: parts.origin,
        tenantOrigin,
        button: googleButtonFor(tenantOrigin, settings.SUPPA_GOOGLE_CLIENT_ID),
        mostAccess: MOST_ACCESS[settings.SUPPA_MODE],
        ownerOf: async (token) => ownerOf(await connect(token)),
        exchangeGoogleToken: async (idToken, clientId) =>
          (await connect()).entrance.exchangeGoogleToken(idToken, clientId),
      }),
  });
}
