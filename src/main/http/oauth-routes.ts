import { consentApp } from '../../adapters/driven/sign-in-page/consent-app.js';
import { refusedPage } from '../../adapters/driven/sign-in-page/consent-pages.js';
import { googleButtonFor } from '../../adapters/driven/sign-in-page/parts/google-button.js';
import {
  authorizationServer,
  type AuthorizationParts,
  type AuthorizationServer,
} from '../../adapters/driving/oauth/authorization-server.js';
import { ownerOf } from '../../domain/core/session/accept-credential.js';
import type { SuppaApi } from '../../domain/ports/suppa-api.js';
import type { Settings } from '../../settings/settings.js';

type Shared = 'origin' | 'secret' | 'values' | 'signIns' | 'countRequest' | 'logger';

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
    errorPage: refusedPage,
    consentPages: (open) =>
      consentApp({
        open,
        logger: parts.logger,
        pageOrigin: parts.origin,
        tenantOrigin,
        button: googleButtonFor(tenantOrigin, settings.SUPPA_GOOGLE_CLIENT_ID),
        allowsWrites: settings.SUPPA_MODE !== 'readonly',
        ownerOf: async (token) => ownerOf(await connect(token)),
        exchangeGoogleToken: async (idToken, clientId) =>
          (await connect()).entrance.exchangeGoogleToken(idToken, clientId),
      }),
  });
}
