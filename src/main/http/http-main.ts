import { once } from 'node:events';
import { serveHttp } from '../../adapters/driving/mcp/http-server.js';
import type { ListedTool } from '../../adapters/driving/mcp/listed-tool.js';
import { invalidArgument, SuppaError } from '../../domain/base/errors.js';
import { quote } from '../../domain/base/text/quote.js';
import type { Settings } from '../../settings/settings.js';
import type { McpLaunch } from '../mcp/mcp-launch.js';
import {
  choiceAtStart,
  embeddedSandbox,
  launchOf,
  serverSettings,
  warn,
  type LaunchFlags,
} from '../mcp/mcp-start.js';
import type { HttpAccess } from '../../adapters/driving/mcp/http-app.js';
import { tokenAccess } from './token-access.js';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

export interface HttpFlags extends LaunchFlags {
  port?: string;
  host?: string;
  oauth?: boolean;
}

async function fixedTenant(
  settings: Settings,
  flags: LaunchFlags,
): Promise<Partial<McpLaunch> & { tenant: string }> {
  if (flags.sandbox) {
    const keys = await embeddedSandbox();
    warn(`The sandbox's made-up user has the token ${keys.token}`);
    return { sandbox: async () => keys, tenant: keys.url };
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

async function accessOf(
  settings: Settings,
  launch: McpLaunch & { tenant: string },
  { oauth }: HttpFlags,
): Promise<HttpAccess> {
  if (!oauth) return tokenAccess(settings, launch);
  return (await import('./oauth-access.js')).oauthAccess(settings, launch);
}

function hostNames({ SUPPA_HTTP_ALLOWED_HOSTS = [], SUPPA_PUBLIC_URL }: Settings): string[] {
  return [
    ...LOOPBACK_NAMES,
    ...SUPPA_HTTP_ALLOWED_HOSTS.map((name) => name.replace(/:\d+$/, '')),
    ...(SUPPA_PUBLIC_URL === undefined ? [] : [new URL(SUPPA_PUBLIC_URL).hostname]),
  ];
}

/** Serves until a signal asks it to stop. Unlike on stdio, a wrong setting stops it at once. */
export async function runHttp(
  listing: ListedTool[],
  { port = '3000', host = '127.0.0.1', ...flags }: HttpFlags,
): Promise<void> {
  if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535)
    throw invalidArgument(`--port is ${quote(port)}.`, 'Give 0 to 65535.');
  const settings = await serverSettings(flags);
  const launch = {
    ...(await launchOf(settings, listing, flags)),
    ...(await fixedTenant(settings, flags)),
    isShared: true,
  };
  const access = await accessOf(settings, launch, flags);
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const server = await serveHttp(
    access,
    { hosts: hostNames(settings), requestsPerMinute: settings.SUPPA_HTTP_RATE, warn },
    { host, port: Number(port) },
  );
  warn(`Listening on ${server.url}`);
  if (flags.oauth) warn(`People add ${settings.SUPPA_PUBLIC_URL ?? ''}/mcp to their host.`);
  await stopped;
  await server.close();
  await access.close?.();
}
