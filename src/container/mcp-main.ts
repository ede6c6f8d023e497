import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { parseArgs } from 'node:util';
import { tenantFile } from '../adapters/driven/home-files/tenant-file.js';
import type { ListedTool } from '../adapters/driving/mcp/listed-tool.js';
import { createMcpServer, type McpServerParts } from '../adapters/driving/mcp/mcp-server.js';
import { messageOf, toSuppaError } from '../domain/errors.js';
import { readEnvironment, withoutKeys, type Variables } from './environment.js';
import { frugalTables } from './frugal-tables.js';
import type { McpLaunch } from './mcp-wiring.js';
import { mcpParts, misconfiguredParts } from './mcp-wiring.js';
import { PACKAGE } from './package-info.js';
import { releasesFor } from './releases.js';
import type { Settings } from './settings.js';
import { homeFolder, parseSettings } from './settings.js';

const USAGE = `Usage: ${PACKAGE.name} [--sandbox] [--tenant <alias, host or URL>]

The MCP server for Suppa 2.0, on stdio. For a shell, use the suppa command.
  --sandbox  Serve an embedded tenant with made-up data, whatever the settings name
  --tenant   Send every call to this tenant
`;

const OPTIONS = {
  sandbox: { type: 'boolean' },
  tenant: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

/** How long calls that are under way may take to answer once stdin has closed. */
const GRACE_MS = 2000;
const UPDATE_CHECK_DELAY_MS = 500;

interface LaunchFlags {
  sandbox?: boolean;
  tenant?: string;
}

/** So that a wrong address or key cannot stop a sandbox, which uses neither. */
function withoutTenant({ SUPPA_BASE_URL, ...rest }: Variables): Variables {
  return withoutKeys(rest);
}

async function sandboxLaunch(): ReturnType<NonNullable<McpLaunch['sandbox']>> {
  return (await import('../sandbox/index.js')).startSandbox();
}

/** Reads two small files, and leaves the registry to be asked once the host has been served. */
async function tenantLaunch(settings: Settings): Promise<Partial<McpLaunch>> {
  const releases = releasesFor(settings, { now: () => new Date() });
  setTimeout(() => void releases.checkIfDue(), UPDATE_CHECK_DELAY_MS).unref();
  const [latest, tenantsAtStart] = await Promise.all([
    releases.lastKnown(),
    tenantFile(homeFolder(settings)).read(),
  ]);
  return { latest, wiring: { tenantsAtStart, ports: { tables: frugalTables } } };
}

async function partsFor(
  listing: ListedTool[],
  { sandbox, tenant }: LaunchFlags,
): Promise<McpServerParts> {
  try {
    const visible = sandbox ? withoutTenant : (variables: Variables) => variables;
    const variables = visible(await readEnvironment(visible(process.env), process.cwd()));
    const settings = parseSettings(variables);
    const launch = sandbox ? { sandbox: sandboxLaunch } : await tenantLaunch(settings);
    return mcpParts(settings, { listing, tenant, ...launch });
  } catch (error) {
    const { message, next } = toSuppaError(error);
    process.stderr.write(`${PACKAGE.name}: ${message} ${next}\n`);
    return misconfiguredParts(error, listing);
  }
}

async function serve(parts: McpServerParts): Promise<void> {
  // With no host left, a slow request or the sandbox's sockets must not keep the process alive.
  process.stdin.once('end', () => setTimeout(() => process.exit(), GRACE_MS).unref());
  process.stdout.on('error', () => process.exit());
  await createMcpServer(parts).connect(new StdioServerTransport());
}

export async function main(listing: ListedTool[]): Promise<void> {
  let flags;
  try {
    flags = parseArgs({ options: OPTIONS }).values;
  } catch (error) {
    process.stderr.write(`${messageOf(error)}\n\n${USAGE}`);
    process.exitCode = 2;
    return;
  }
  if (flags.help) process.stdout.write(USAGE);
  else if (flags.version) process.stdout.write(`${PACKAGE.version}\n`);
  else await serve(await partsFor(listing, flags));
}
