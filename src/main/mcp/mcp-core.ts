import { operationOf } from '../../adapters/driving/mcp/listed-tool.js';
import { createContainer } from '../../container/container.js';
import { shareWithCallers, useSandbox } from '../../container/overrides.js';
import { TOKENS } from '../../container/tokens.js';
import type { Operation } from '../../domain/core/call/define-operation.js';
import type { Core } from '../../domain/core/pipeline/pipeline.js';
import type { Settings } from '../../settings/settings.js';
import { sharedCore } from '../http/shared-core.js';
import type { McpLaunch } from './mcp-launch.js';

/** Those that are not built in. */
async function operationsOf({
  wiring,
  plugins = [],
  entityTools,
}: McpLaunch): Promise<Operation[]> {
  const operations = [...(wiring?.operations ?? [])];
  // Start-up has already warned of a plugin that fails.
  if (plugins.length > 0)
    operations.push(
      ...(await (await import('../plugins.js')).pluginOperations(plugins, () => undefined)),
    );
  if (entityTools)
    operations.push(...(await import('../entity-tools.js')).typedOperations(entityTools.saved));
  return operations;
}

export async function mcpContainer(
  settings: Settings,
  launch: McpLaunch,
): Promise<ReturnType<typeof createContainer>> {
  const container = createContainer(settings, {
    ...launch.wiring,
    operations: await operationsOf(launch),
    toolsetOf: (name) =>
      launch.listing.find(({ tool }) => operationOf(tool.name) === name)?.toolset,
  });
  if (launch.isShared) shareWithCallers(container);
  return container;
}

/** The core behind a server, made at its first call. */
export async function mcpCore(settings: Settings, launch: McpLaunch): Promise<Core> {
  const container = await mcpContainer(settings, launch);
  const keys = await launch.sandbox?.();
  if (keys && !launch.isShared) useSandbox(container, keys);
  const core = container.get(TOKENS.core);
  if (launch.isShared) return sharedCore(core, keys?.url ?? launch.tenant);
  return keys
    ? { call: (name, given, options) => core.call(name, given, { ...options, tenant: keys.url }) }
    : core;
}
