import { Scratch } from '../src/adapters/driven/suppa-http/checks/scratch.js';
import { createContainer } from '../src/container/container.js';
import { TOKENS } from '../src/container/tokens.js';
import { parseSettings } from '../src/settings/settings.js';

/** The real HTTP adapter on one tenant, with the scratch entity as its only place to write. */
export async function openTenant(url, token, wiring = {}) {
  const { SUPPA_MCP_HOME } = process.env;
  const settings = parseSettings({ SUPPA_BASE_URL: url, SUPPA_API_KEY: token, SUPPA_MCP_HOME });
  const container = createContainer(settings, wiring);
  const origin = settings.SUPPA_BASE_URL;
  const scope = { tenant: { alias: 'tenant', origin }, signal: undefined, note: () => undefined };
  const { api, channel } = await container.get(TOKENS.http).openWithChannel(scope);
  return { origin, api, channel, core: container.get(TOKENS.core), scratch: new Scratch(api) };
}
