import { serverPages } from '../../adapters/driven/sign-in-page/server-pages.js';
import type { HttpAccess } from '../../adapters/driving/mcp/http-app.js';
import { callerServices } from '../../container/caller-services.js';
import { TOKENS } from '../../container/tokens.js';
import { hasRunOut, isRefusedForGood } from '../../domain/core/session/dead-sign-in.js';
import { aliasOf } from '../../domain/core/settings/origins.js';
import type { SuppaApi, SuppaConnector } from '../../domain/ports/suppa-api.js';
import type { Settings } from '../../settings/settings.js';
import { mcpContainer } from '../mcp/mcp-core.js';
import type { McpLaunch } from '../mcp/mcp-launch.js';
import { mcpParts } from '../mcp/mcp-parts.js';
import { oauthRoutes } from './oauth-routes.js';
import { sharedCore } from './shared-core.js';
import { openTeamState, publicOrigin, resealAll } from './team-state.js';

const SIGN_IN_AGAIN =
  'The sign-in to Suppa has ended. At the next call the host asks for a new one.';
const TRY_AGAIN = 'Call again. If it fails the same way, connect this server again.';

/** --http --oauth: a caller sends a token of ours, and the Suppa token behind it stays here. */
export async function oauthAccess(
  settings: Settings,
  shared: McpLaunch & { tenant: string },
): Promise<HttpAccess> {
  const [origin, tenantOrigin] = [publicOrigin(settings), shared.tenant];
  const launch = { ...shared, signsIn: true };
  const container = await mcpContainer(settings, launch);
  const [logger, clock] = [container.get(TOKENS.logger), container.get(TOKENS.clock)];
  const state = await openTeamState(
    settings,
    { origin, tenantOrigin },
    { logger, audit: container.get(TOKENS.audit) },
    true,
  );
  await resealAll(settings, state, logger);
  const { store, secrets, values, cipher, signIns } = state;
  container.rebind(TOKENS.locks).toConstantValue(store.locks);
  const pages = serverPages(tenantOrigin, true);
  const { countRequest } = store;

  const tenant = { origin: tenantOrigin, alias: aliasOf(tenantOrigin) };
  const connect = (connector: SuppaConnector, token?: string): Promise<SuppaApi> =>
    connector.open({ tenant, token, signal: undefined, note: () => undefined });
  const server = oauthRoutes(
    settings,
    tenantOrigin,
    (token) => connect(container.get(TOKENS.api), token),
    { origin, secrets, values, signIns, countRequest, logger, pages },
  );
  const offers = {
    read: mcpParts(settings, { ...launch, access: 'read' }),
    write: mcpParts(settings, { ...launch, access: 'write' }),
    admin: mcpParts(settings, launch),
  };

  const admit: HttpAccess['admit'] = async (token) => {
    const grant = await server.verify(token);
    const signIn = grant && (await signIns.read(grant.grantId));
    if (!grant || !signIn) return undefined;
    const id = `${tenantOrigin} ${signIn.owner.key}`;
    const { core, connector } = callerServices(container, {
      keeper: signIns.renewable(grant.grantId),
      journal: settings.SUPPA_JOURNAL ? store.journalOf(id, cipher) : undefined,
      previews: { values, owner: id, isShared: true },
      access: grant.access,
    });
    const endIf = async (isDead: boolean): Promise<boolean> =>
      isDead && signIns.end(grant.grantId, 'refused_by_tenant').then(() => true);
    if (await endIf(await hasRunOut(await connect(connector), signIn.credential, clock.now())))
      return undefined;
    await signIns.noteUse(grant.grantId);
    // Not a 401 at once: the host would repeat the call, which may have written something.
    const remedy = async (): Promise<string> =>
      (await endIf(await isRefusedForGood(await connect(connector)))) ? SIGN_IN_AGAIN : TRY_AGAIN;
    return {
      ...offers[grant.access],
      callOptions: { ...offers[grant.access].callOptions, connection: grant.grantId },
      loadCore: async () => sharedCore(core, tenantOrigin, remedy),
      caller: { id, secret: secrets[0], shared: values },
    };
  };

  return {
    challengeAt: server.challengeAt,
    pages,
    origin,
    advice: 'Sign in through your host. A Suppa token is not accepted here.',
    routes: server.routes,
    countRequest,
    admit,
    close: () => store.close(),
  };
}
