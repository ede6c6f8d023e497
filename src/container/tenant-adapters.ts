import { join } from 'node:path';
import { ContainerModule, type ResolutionContext } from 'inversify';
import { HttpConnector } from '../adapters/driven/suppa-http/http-connector.js';
import { legacyConnector } from '../adapters/driven/suppa-http/legacy-connector.js';
import { ProfileFolder } from '../adapters/driven/suppa-http/profile-folder.js';
import { TenantClient } from '../adapters/driven/suppa-http/tenant-client.js';
import { TokenKeeper } from '../adapters/driven/suppa-http/token-keeper.js';
import { NodeTransport } from '../adapters/driven/suppa-http/transport.js';
import { wireCodecs } from '../adapters/driven/suppa-http/wire-codecs.js';
import type { LegacyConnector } from '../domain/ports/legacy-api.js';
import type { Settings } from '../settings/settings.js';
import { TOKENS } from './tokens.js';
import type { CredentialStore } from '../domain/ports/credential-store.js';
import type { Locks } from '../domain/ports/locks.js';

/** `keeper` is where its tokens are kept, and the locks under which they are renewed. */
export function httpConnector(
  services: Pick<ResolutionContext, 'get'>,
  keeper: { credentials: CredentialStore; locks: Locks } = {
    credentials: services.get(TOKENS.keys),
    locks: services.get(TOKENS.locks),
  },
): HttpConnector {
  const [settings, clock] = [services.get(TOKENS.settings), services.get(TOKENS.clock)];
  const clientSettings = {
    ...services.get(TOKENS.coreSettings),
    timeoutSeconds: settings.SUPPA_HTTP_TIMEOUT,
    retryCount: settings.SUPPA_RETRY_COUNT,
  };
  return new HttpConnector(
    new TenantClient(
      clientSettings,
      services.get(TOKENS.transport),
      clock,
      services.get(TOKENS.logger),
    ),
    new TokenKeeper(keeper.credentials, keeper.locks, clock),
    services.get(TOKENS.profiles),
    clock,
  );
}

const legacyOf = (http: HttpConnector, settings: Settings): LegacyConnector =>
  legacyConnector(http, settings.SUPPA_V1_BASE_URL, {
    key: settings.SUPPA_V1_API_KEY,
    accessToken: settings.SUPPA_V1_ACCESS_TOKEN,
  });

export const tenantAdapters = new ContainerModule(({ bind }) => {
  bind(TOKENS.transport).toResolvedValue(() => new NodeTransport());
  bind(TOKENS.profiles).toResolvedValue(
    (home: string) => new ProfileFolder(join(home, 'profiles')),
    [TOKENS.home],
  );
  bind(TOKENS.http).toDynamicValue((services) => httpConnector(services));
  bind(TOKENS.api).toService(TOKENS.http);
  bind(TOKENS.codecs).toResolvedValue(wireCodecs, [TOKENS.profiles]);
  bind(TOKENS.legacy).toResolvedValue(legacyOf, [TOKENS.http, TOKENS.settings]);
});
