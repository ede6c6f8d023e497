import { generateKeyPairSync } from 'node:crypto';
import Provider, { errors, interactionPolicy, type Configuration } from 'oidc-provider';
import { ACCESSES, type ServerPages } from '../../../domain/ports/consent.js';
import { documentFetch, type DocumentParts } from './client-documents.js';
import { CLIENT_RULES, GRANT_TYPES } from './client-rules.js';
import { LIFETIMES } from './lifetimes.js';
import { providerStorage } from './provider-storage.js';
import { accessIn, keepingGrantedScope, scopeOf } from './scopes.js';
import { deriveKey, type Secrets } from './sealed-values.js';
import type { SignIns } from './sign-ins.js';

export const CONSENT_PATH = '/consent';

export const ROUTES = {
  authorization: '/oauth/authorize',
  token: '/oauth/token',
  registration: '/oauth/register',
  revocation: '/oauth/revoke',
  jwks: '/oauth/keys',
};

export interface ProviderParts extends DocumentParts {
  /** Where people and hosts reach this server. */
  origin: string;
  /** The URL that a person types into a host, and the audience of every token. */
  resource: string;
  secrets: Secrets;
  signIns: SignIns;
  readsClientDocuments: boolean;
  pages: ServerPages;
}

/** Hosts also name this server by its origin, or by the URL with a slash or a query after it. */
function namesResource(asked: string, resource: string): boolean {
  const { origin, pathname } = new URL(asked);
  const named = origin + pathname.replace(/\/$/, '');
  return named === resource || named === new URL(resource).origin;
}

function featuresOf({ resource, readsClientDocuments }: ProviderParts): Configuration['features'] {
  const off = { enabled: false };
  return {
    clientIdMetadataDocument: { enabled: readsClientDocuments, ack: 'draft-03' },
    registration: { enabled: true, issueRegistrationAccessToken: false },
    revocation: {
      enabled: true,
      allowedPolicy: (_ctx, client, token) => token.clientId === client.clientId,
    },
    resourceIndicators: {
      enabled: true,
      defaultResource: () => resource,
      useGrantedResource: () => true,
      getResourceServerInfo(_ctx, asked) {
        if (!namesResource(asked, resource)) throw new errors.InvalidTarget();
        return { scope: scopeOf('admin'), audience: resource, accessTokenFormat: 'opaque' };
      },
    },
    devInteractions: off,
    dPoP: off,
    pushedAuthorizationRequests: off,
    rpInitiatedLogout: off,
    userinfo: off,
  };
}

/** The person is asked every time: nothing is approved by an earlier answer. */
const prompt = (name: 'login' | 'consent'): interactionPolicy.Prompt =>
  new interactionPolicy.Prompt(
    { name, requestable: true },
    new interactionPolicy.Check('unasked', 'the person must approve', ({ oidc }) => !oidc.result),
  );

/** OAuth 2.1 as MCP asks for it. The library speaks the protocol, and this only narrows it. */
export function createProvider(parts: ProviderParts): Provider {
  const { origin, secrets, values, signIns, pages } = parts;
  // The library needs a key for ID tokens, although none is ever issued.
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const provider = new Provider(origin, {
    adapter(model) {
      const storage = providerStorage(model, values, signIns);
      return model === 'RefreshToken' ? keepingGrantedScope(storage) : storage;
    },
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: secrets.map((secret) => deriveKey(secret, 'cookies')) },
    features: featuresOf(parts),
    routes: ROUTES,
    responseTypes: ['code'],
    pkce: { required: () => true },
    // With `offline_access` the library offers the refresh grant.
    scopes: [...ACCESSES, 'offline_access'],
    extraParams: {
      scope({ oidc: { params } }, asked) {
        if (params) params.scope = scopeOf(accessIn(asked));
      },
    },
    clientAuthMethods: ['none', 'client_secret_basic', 'client_secret_post', 'private_key_jwt'],
    // A native client may listen on any port of loopback.
    clientDefaults: {
      application_type: 'native',
      grant_types: GRANT_TYPES,
    },
    extraClientMetadata: CLIENT_RULES,
    // No cookie counts at these endpoints, so a host in a browser may call them.
    clientBasedCORS: () => true,
    fetch: documentFetch(parts),
    interactions: {
      policy: [prompt('login'), prompt('consent')],
      url: (_ctx, { uid }) => `${CONSENT_PATH}/${uid}`,
    },
    async findAccount(_ctx, accountId, token) {
      const hasEnded = token?.grantId !== undefined && !(await signIns.prolong(token.grantId));
      return hasEnded ? undefined : { accountId, claims: () => ({ sub: accountId }) };
    },
    expiresWithSession: () => false,
    issueRefreshToken: (_ctx, client) => client.grantTypeAllowed('refresh_token'),
    rotateRefreshToken: true,
    ttl: {
      AccessToken: LIFETIMES.accessToken,
      AuthorizationCode: LIFETIMES.code,
      RefreshToken: LIFETIMES.idle,
      Grant: LIFETIMES.grant,
      Interaction: LIFETIMES.consent,
      Session: LIFETIMES.consent,
    },
    async renderError(ctx, { error, error_description = error }) {
      ctx.type = 'html';
      const language = ctx.get('accept-language');
      ctx.body = await (error === 'server_error'
        ? pages.away(language)
        : pages.refused(language, error_description));
    },
  });
  provider.proxy = true;
  return provider;
}
