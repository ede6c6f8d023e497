import { parseArgs } from 'node:util';
import type { ListedTool } from '../../adapters/driving/mcp/listed-tool.js';
import type { McpServerParts } from '../../adapters/driving/mcp/mcp-server.js';
import { serveStdio } from '../../adapters/driving/mcp/stdio-server.js';
import { messageOf, toSuppaError } from '../../domain/base/errors.js';
import { cancelJobs } from '../../domain/core/jobs/running-jobs.js';
import { PACKAGE } from '../../settings/package-info.js';
import type { HttpFlags } from '../http/http-main.js';
import '../plain-zod.js';
import { stdioParts, warn } from './mcp-start.js';

const USAGE = `Usage: ${PACKAGE.name} [--sandbox] [--tenant <alias, host or URL>] [--http [--oauth] [--port N] [--host ADDRESS]]

The MCP server for Suppa 2.0, on stdio. For a shell, use the suppa command.
  --sandbox  Serve an embedded tenant with made-up data, whatever the settings name
  --tenant   Send every call to this tenant
  --http     Serve a team at /mcp, on port 3000 of loopback unless --port or --host says otherwise
  --oauth    Have people sign in through their host, at the address in SUPPA_PUBLIC_URL
`;

const OPTIONS = {
  sandbox: { type: 'boolean' },
  tenant: { type: 'string' },
  http: { type: 'boolean' },
  oauth: { type: 'boolean' },
  port: { type: 'string' },
  host: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

/** How long calls that are under way may take to answer once stdin has closed. */
const GRACE_MS = 2000;

function serve(parts: Promise<McpServerParts>): void {
  // With no host left, a slow request or the sandbox's sockets must not keep the process alive.
  process.stdin.once('end', () => {
    cancelJobs();
    setTimeout(() => process.exit(), GRACE_MS).unref();
  });
  process.stdout.on('error', () => process.exit());
  serveStdio(parts);
}

async function serveTeam(listing: ListedTool[], flags: HttpFlags): Promise<never> {
  try {
    await (await import('../http/http-main.js')).runHttp(listing, flags);
    return process.exit(0);
  } catch (error) {
    const { message, next } = toSuppaError(error);
    warn(`${message} ${next}`);
    return process.exit(2);
  }
}

/** Gemini CLI may pass `$HTTPS_PROXY` as it stands, where the user has no such variable. */
function dropUnfilledVariables(): void {
  for (const [name, value] of Object.entries(process.env))
    if (value === `$${name}`) Reflect.deleteProperty(process.env, name);
}

export async function main(listing: ListedTool[]): Promise<void> {
  dropUnfilledVariables();
  let flags;
  try {
    flags = parseArgs({ options: OPTIONS }).values;
    if (!flags.http && (flags.port ?? flags.host ?? flags.oauth) !== undefined)
      throw new TypeError('--oauth, --port and --host go with --http.');
  } catch (error) {
    process.stderr.write(`${messageOf(error)}\n\n${USAGE}`);
    process.exitCode = 2;
    return;
  }
  if (flags.help) process.stdout.write(USAGE);
  else if (flags.version) process.stdout.write(`${PACKAGE.version}\n`);
  else if (flags.http) await serveTeam(listing, flags);
  else serve(stdioParts(listing, flags));
}
