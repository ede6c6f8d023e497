import { createHash, randomBytes } from 'node:crypto';
import { memoryCounter } from '../../adapters/driven/memory/memory-counter.js';
import { serverPages } from '../../adapters/driven/sign-in-page/server-pages.js';
import type { HttpAccess } from '../../adapters/driving/mcp/http-app.js';
import type { Settings } from '../../settings/settings.js';
import type { McpLaunch } from '../mcp/mcp-launch.js';
import { mcpParts } from '../mcp/mcp-parts.js';

/** Plain --http: each caller sends a Suppa token, which only the tenant judges. */
export async function tokenAccess(
  settings: Settings,
  launch: McpLaunch & { tenant: string },
): Promise<HttpAccess> {
  const parts = mcpParts(settings, launch);
  await parts.loadCore();
  const secret = settings.SUPPA_HTTP_SECRET ?? randomBytes(32).toString('base64');
  return {
    challengeAt: () => 'realm="suppa"',
    pages: serverPages(launch.tenant, false),
    origin: settings.SUPPA_PUBLIC_URL,
    advice: 'Send your own Suppa token as Authorization: Bearer.',
    countRequest: memoryCounter(),
    admit: async (token) => ({
      ...parts,
      callOptions: { ...parts.callOptions, token },
      caller: { id: createHash('sha256').update(token).digest('base64'), secret },
    }),
  };
}
