import { once } from 'node:events';
import { serveHttp } from '../../adapters/driving/mcp/http-server.js';
import type { ListedTool } from '../../adapters/driving/mcp/listed-tool.js';
import { invalidArgument, SuppaError } from '../../domain/base/errors.js';
import { quote } from '../../domain/base/text/quote.js';
import type { Settings } from '../../settings/settings.js';
import type { McpLaunch } from '../mcp/mcp-launch.js';
import { mcpParts } from '../mcp/mcp-parts.js';
import {
  choiceAtStart,
  embeddedSandbox,
  launchOf,
  serverSettings,
  warn,
  type LaunchFlags,
} from '../mcp/mcp-start.js';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

export interface HttpFlags extends LaunchFlags {
  port?: string;
  host?: string;
}

async function fixedTenant(settings: Settings, flags: LaunchFlags): Promise<Partial<McpLaunch>> {
  if (flags.sandbox) {
    const keys = await embeddedSandbox();
    warn(`The sandbox's made-up user has the token ${keys.token}`);
    return { sandbox: async () => keys };
  }
  const { tenant, by } = await choiceAtStart(settings, flags);
  // Callers' tokens must not go wherever somebody last signed in on this machine.
  if (by === '--tenant' || by === 'SUPPA_BASE_URL') return { tenant: tenant.origin };
  throw new SuppaError(
    'invalid_setting',
    '--http needs to be told its tenant.',
    'Set SUPPA_BASE_URL, or give --tenant.',
  );
}

/** Serves until a signal asks it to stop. Unlike on stdio, a wrong setting stops it at once. */
export async function runHttp(
  listing: ListedTool[],
  { port = '3000', host = '127.0.0.1', ...flags }: HttpFlags,
): Promise<void> {
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535)
    throw invalidArgument(`--port is ${quote(port)}.`, 'Give 0 to 65535.');
  const settings = await serverSettings(flags);
  const parts = mcpParts(settings, {
    ...(await launchOf(settings, listing, flags)),
    ...(await fixedTenant(settings, flags)),
    isShared: true,
  });
  await parts.loadCore();
  const named = (settings.SUPPA_HTTP_ALLOWED_HOSTS ?? []).map((name) => name.replace(/:\d+$/, ''));
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const server = await serveHttp(
    parts,
    { hosts: [...LOOPBACK_NAMES, ...named], requestsPerMinute: settings.SUPPA_HTTP_RATE },
    { host, port: Number(port) },
  );
  warn(`Listening on ${server.url}`);
  await stopped;
  await server.close();
}
