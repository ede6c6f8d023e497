import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Launch } from '../../adapters/driving/cli/hosts.js';
import type { Io } from '../../adapters/driving/cli/io.js';
import type { ToolSummary } from '../../adapters/driving/cli/tools-commands.js';
import { operationOf } from '../../adapters/driving/mcp/listed-tool.js';
import { listTools } from '../../adapters/driving/mcp/tool-listing.js';
import { createContainer } from '../../container/container.js';
import { TOKENS } from '../../container/tokens.js';
import { invalidArgument, SuppaError } from '../../domain/base/errors.js';
import type { Json } from '../../domain/base/json.js';
import { nearestHint } from '../../domain/base/text/nearest.js';
import { quote } from '../../domain/base/text/quote.js';
import { CATALOG } from '../../domain/catalog.js';
import { jsonValue } from '../../domain/core/call/argument-types.js';
import type { Operation } from '../../domain/core/call/define-operation.js';
import {
  TenantVerification,
  type Verification,
  type VerifyOptions,
} from '../../domain/core/session/tenant-verification.js';
import { assertTenantAllowed } from '../../domain/core/settings/tenant-rules.js';
import { assertEndpointTrusted } from '../../domain/core/settings/trusted-endpoints.js';
import { entityOperations } from '../../domain/operations/entities/entity-operations.js';
import { snapshotEntities } from '../../domain/operations/entities/snapshot-entities.js';
import { ourVariables } from '../../settings/environment.js';
import { PACKAGE, PACKAGE_ROOT } from '../../settings/package-info.js';
import { coreSettings, homeFolder, parseSettings } from '../../settings/settings.js';
import { refreshEntityTools } from '../entity-tools.js';
import { installedOperations } from '../plugins.js';
import { entityToolsFile, savedEntityTools } from '../saved-entity-tools.js';
import { commandSettings } from './command-core.js';
import { lastingPath } from './lasting-path.js';

// What the commands that are no operations do. Loaded only when one of them runs.

export async function verifyTenant(io: Io, options: VerifyOptions): Promise<Verification> {
  const { HttpVerifier } = await import('../../adapters/driven/suppa-http/checks/run-checks.js');
  const settings = await commandSettings(io);
  const container = createContainer(settings);
  return new TenantVerification(
    new HttpVerifier(container.get(TOKENS.http)),
    container.get(TOKENS.tenantChoice),
    coreSettings(settings),
  ).run(options);
}

/** A host that started a path in the npx cache would break at the next clean-up, so it runs npx. */
function serverCommand(): Omit<Launch, 'env'> {
  const cache = /^.*[\\/]_npx[\\/][^\\/]+/.exec(PACKAGE_ROOT)?.[0];
  if (cache === undefined)
    return {
      command: lastingPath(process.execPath),
      args: [lastingPath(join(PACKAGE_ROOT, 'bin', 'suppa-mcp-2.js'))],
    };
  const manifest = z.object({ dependencies: z.record(z.string(), z.string()) });
  const source =
    manifest.parse(JSON.parse(readFileSync(join(cache, 'package.json'), 'utf8'))).dependencies[
      PACKAGE.name
    ] ?? '';
  const spec = source.startsWith('file:')
    ? resolve(cache, source.slice('file:'.length))
    : source.includes(':')
      ? source
      : PACKAGE.name;
  // npm 12 takes a package from git, or from a tarball's URL, only when told to.
  const allowed = /^git|\.git(#|$)|^bitbucket:/.test(spec)
    ? ['--allow-git=root']
    : /^https?:/.test(spec)
      ? ['--allow-remote=root']
      : [];
  const args = ['-y', ...allowed, `--package=${spec}`, '--', PACKAGE.name];
  // On Windows npx is a script, which a host cannot start by itself.
  return process.platform === 'win32'
    ? { command: 'cmd', args: ['/c', 'npx', ...args] }
    : { command: 'npx', args };
}

export async function launchFor(io: Io, named: string | undefined): Promise<Launch> {
  // Not from a .env file: this entry outlasts the folder that it was made in.
  const settings = parseSettings(ourVariables(io.env));
  const { tenant, by } = await createContainer(settings).get(TOKENS.tenantChoice).current(named);
  const isNamed = by === '--tenant' || by === 'SUPPA_BASE_URL';
  const env = {
    ...(isNamed && { SUPPA_BASE_URL: tenant.origin }),
    ...(settings.SUPPA_MCP_HOME !== undefined && { SUPPA_MCP_HOME: homeFolder(settings) }),
    ...(settings.SUPPA_CREDENTIAL_STORE === 'file' && { SUPPA_CREDENTIAL_STORE: 'file' }),
  };
  return { ...serverCommand(), env };
}

export async function connect(io: Io, url: URL, named: string | undefined): Promise<void> {
  const settings = await commandSettings(io);
  assertEndpointTrusted(url, settings.SUPPA_TRUSTED_ENDPOINTS);
  const container = createContainer(settings);
  const { tenant } = await container.get(TOKENS.tenantChoice).current(named);
  assertTenantAllowed(tenant, coreSettings(settings));
  const token = async (): Promise<string> =>
    (
      await container
        .get(TOKENS.http)
        .openWithChannel({ tenant, signal: undefined, note: () => undefined })
    ).bearer.token();
  const [{ bridge }, { fetchThrough }] = await Promise.all([
    import('../../adapters/driving/mcp/bridge.js'),
    import('../../adapters/driven/suppa-http/transport-fetch.js'),
  ]);
  await bridge({ url, token, send: fetchThrough(container.get(TOKENS.transport)) });
}

export async function generateEntityTools(
  io: Io,
  given: string | undefined,
  named: string | undefined,
): Promise<Json> {
  const settings = await commandSettings(io);
  const names =
    given === undefined
      ? settings.SUPPA_ENTITY_TOOLS
      : parseSettings({ SUPPA_ENTITY_TOOLS: given }).SUPPA_ENTITY_TOOLS;
  if (!names)
    throw invalidArgument('No entity is named.', 'Give --entity-names, or set SUPPA_ENTITY_TOOLS.');
  const container = createContainer(settings, { operations: [snapshotEntities] });
  const manifest = entityToolsFile(
    settings,
    new URL((await container.get(TOKENS.tenantChoice).current(named)).tenant.origin).host,
  );
  const saved = await refreshEntityTools(container.get(TOKENS.core), manifest, names, {
    tenant: named,
  });
  return {
    path: manifest.path,
    tools: saved.flatMap(({ tools }) => tools.map(({ tool }) => tool.name)),
  };
}

/** The built-in operations, then those of plugins and the typed ones. */
async function everyOperation(io: Io): Promise<Operation[]> {
  const settings = await commandSettings(io);
  const { tenant } = await createContainer(settings).get(TOKENS.tenantChoice).current(undefined);
  const { saved } = await savedEntityTools(settings, new URL(tenant.origin).host);
  return [
    ...CATALOG,
    ...(await installedOperations()),
    ...saved.flatMap(({ snapshot }) => entityOperations(snapshot)),
  ];
}

export async function toolSummaries(io: Io): Promise<ToolSummary[]> {
  return listTools(await everyOperation(io)).map(
    ({ toolset, effect, tool: { name, description, inputSchema } }) => ({
      name,
      toolset,
      effect,
      description,
      inputSchema: jsonValue.parse(inputSchema),
    }),
  );
}

export async function operationNamed(io: Io, tool: string): Promise<Operation> {
  const operations = await everyOperation(io);
  const found = operations.find(({ name }) => name === operationOf(tool));
  if (found) return found;
  const hint = nearestHint(
    operationOf(tool),
    operations.map(({ name }) => name),
  );
  throw new SuppaError(
    'unknown_operation',
    `There is no tool ${quote(tool)}.${hint}`,
    'suppa tools list shows the names.',
  );
}
