import { stampOf } from '../../adapters/driven/home-files/plugin-manifest.js';
import { tenantFile } from '../../adapters/driven/home-files/tenant-file.js';
import type { ListedTool } from '../../adapters/driving/mcp/listed-tool.js';
import type { McpServerParts } from '../../adapters/driving/mcp/mcp-server.js';
import type { SandboxKeys } from '../../container/overrides.js';
import { releasesFor } from '../../container/releases.js';
import { hasCode, messageOf, toSuppaError } from '../../domain/base/errors.js';
import type { Choice } from '../../domain/core/session/tenant-choice.js';
import { readEnvironment, withoutKeys, type Variables } from '../../settings/environment.js';
import { PACKAGE } from '../../settings/package-info.js';
import { homeFolder, parseSettings, type Settings } from '../../settings/settings.js';
import { savedPlugins, type ListedPlugin } from '../saved-plugins.js';
import type { McpLaunch } from './mcp-launch.js';
import { mcpParts, misconfiguredParts } from './mcp-parts.js';

/** Long enough for the host to have been served. */
const BACKGROUND_DELAY_MS = 500;

export interface LaunchFlags {
  sandbox?: boolean;
  tenant?: string;
}

export const warn = (text: string): void => void process.stderr.write(`${PACKAGE.name}: ${text}\n`);

const inBackground = (work: () => Promise<unknown>): unknown =>
  setTimeout(() => void work(), BACKGROUND_DELAY_MS).unref();

/** So that a wrong address or key cannot stop a sandbox, which uses neither. */
function withoutTenant({ SUPPA_BASE_URL, ...rest }: Variables): Variables {
  return withoutKeys(rest);
}

export async function serverSettings({ sandbox }: LaunchFlags): Promise<Settings> {
  const visible = sandbox ? withoutTenant : (variables: Variables) => variables;
  return parseSettings(visible(await readEnvironment(visible(process.env), process.cwd())));
}

export const embeddedSandbox = async (): Promise<SandboxKeys> =>
  (await import('../../sandbox/index.js')).startSandbox();

/** Reads a few small files, and leaves the registry to be asked later. */
async function tenantLaunch(settings: Settings): Promise<Partial<McpLaunch>> {
  const releases = releasesFor(settings, { now: () => new Date() });
  inBackground(() => releases.checkIfDue());
  const [latest, tenantsAtStart] = await Promise.all([
    releases.lastKnown(),
    tenantFile(homeFolder(settings)).read(),
  ]);
  return { latest, wiring: { tenantsAtStart } };
}

export async function choiceAtStart(settings: Settings, { tenant }: LaunchFlags): Promise<Choice> {
  const { TenantChoice } = await import('../../domain/core/session/tenant-choice.js');
  return new TenantChoice(tenantFile(homeFolder(settings)), settings.SUPPA_BASE_URL).current(
    tenant,
  );
}

/** Nothing, for a sandbox, whose address is new each time. */
const originAtStart = async (
  settings: Settings,
  flags: LaunchFlags,
): Promise<string | undefined> =>
  flags.sandbox ? undefined : (await choiceAtStart(settings, flags)).tenant.origin;

const hostOf = (origin: string | undefined): string =>
  origin === undefined ? 'sandbox' : new URL(origin).host;

/** The plugins with their tools. None is loaded, unless it has been edited since it was listed. */
async function currentPlugins(): Promise<ListedPlugin[]> {
  const plugins = await savedPlugins();
  if (plugins.every(({ entry, stamp }) => stamp === stampOf(entry))) return plugins;
  return (await import('../plugins.js')).relistPlugins(plugins, warn);
}

export async function launchOf(
  settings: Settings,
  listing: ListedTool[],
  flags: LaunchFlags,
): Promise<McpLaunch> {
  const [own, plugins] = await Promise.all([
    flags.sandbox ? { sandbox: embeddedSandbox } : tenantLaunch(settings),
    currentPlugins(),
  ]);
  const entityTools =
    settings.SUPPA_ENTITY_TOOLS &&
    (await (
      await import('../saved-entity-tools.js')
    ).savedEntityTools(settings, hostOf(await originAtStart(settings, flags))));
  return { listing, tenant: flags.tenant, plugins, entityTools, ...own };
}

async function refresh(
  settings: Settings,
  flags: LaunchFlags,
  parts: McpServerParts,
): Promise<void> {
  const [{ entityToolsFile }, { refreshEntityTools }] = await Promise.all([
    import('../saved-entity-tools.js'),
    import('../entity-tools.js'),
  ]);
  // Pinned, since an agent may have switched tenant by now.
  const tenant = await originAtStart(settings, flags);
  const core = await parts.loadCore();
  const manifest = entityToolsFile(settings, hostOf(tenant));
  // One at a time, so that a name that is misspelt or denied does not hold up the others.
  for (const name of settings.SUPPA_ENTITY_TOOLS ?? []) {
    await refreshEntityTools(core, manifest, [name], { tenant }).catch((error: unknown) => {
      if (!hasCode(error, 'unknown_entity', 'refused_by_policy', 'forbidden')) throw error;
      warn(`The typed tools for ${name} were not refreshed. ${error.message}`);
    });
  }
}

/** Never fails, and waits for no network and no keychain. */
export async function stdioParts(
  listing: ListedTool[],
  flags: LaunchFlags,
): Promise<McpServerParts> {
  try {
    const settings = await serverSettings(flags);
    const launch = await launchOf(settings, listing, flags);
    const parts = mcpParts(settings, launch);
    if (launch.entityTools?.isDue) {
      inBackground(() =>
        refresh(settings, flags, parts).catch((error: unknown) =>
          warn(`The typed tools were not refreshed. ${messageOf(error)}`),
        ),
      );
    }
    return parts;
  } catch (error) {
    const { message, next } = toSuppaError(error);
    warn(`${message} ${next}`);
    return misconfiguredParts(error, listing, process.env.SUPPA_TOOLSETS);
  }
}
