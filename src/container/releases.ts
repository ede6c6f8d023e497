import { ReleaseCache } from '../adapters/driven/home-files/release-cache.js';
import type { Clock } from '../domain/ports/clock.js';
import type { Releases } from '../domain/ports/releases.js';
import { PACKAGE } from '../settings/package-info.js';
import { homeFolder, type Settings } from '../settings/settings.js';

async function askRegistry(): Promise<string> {
  const [{ latestVersion }, { NodeTransport }] = await Promise.all([
    import('../adapters/driven/npm-registry/latest-version.js'),
    import('../adapters/driven/suppa-http/transport.js'),
  ]);
  const headers = { Accept: 'application/vnd.npm.install-v1+json, application/json' };
  return latestVersion(PACKAGE.name, (url, signal) =>
    new NodeTransport().exchange({ method: 'GET', url, headers, body: undefined, signal }),
  );
}

/** Apart from the container, because the server needs it at start-up. */
export function releasesFor(
  settings: Settings,
  clock: Pick<Clock, 'now'>,
): Releases & Pick<ReleaseCache, 'checkIfDue'> {
  if (!settings.SUPPA_MCP_NO_UPDATE_CHECK)
    return new ReleaseCache(homeFolder(settings), clock, askRegistry);
  return {
    latest: () => Promise.reject(new Error('SUPPA_MCP_NO_UPDATE_CHECK is set.')),
    lastKnown: async () => undefined,
    checkIfDue: async () => undefined,
  };
}
