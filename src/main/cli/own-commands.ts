import { connectCommand } from '../../adapters/driving/cli/connect-command.js';
import { entityToolsCommand } from '../../adapters/driving/cli/entity-tools-command.js';
import { initCommand } from '../../adapters/driving/cli/init-command.js';
import { sandboxCommand } from '../../adapters/driving/cli/sandbox-command.js';
import type { Runnable } from '../../adapters/driving/cli/suppa-command.js';
import { teamCommands } from '../../adapters/driving/cli/team-commands.js';
import { toolsCallCommand, toolsListCommand } from '../../adapters/driving/cli/tools-commands.js';
import { verifyTenantCommand } from '../../adapters/driving/cli/verify-tenant-command.js';
import { PACKAGE } from '../../settings/package-info.js';
import { openCore } from './command-core.js';
import type * as Jobs from './command-jobs.js';

const jobs = (): Promise<typeof Jobs> => import('./command-jobs.js');

/** The commands that are no operations, by oclif's ids. */
export const OWN_COMMANDS: Record<string, Runnable> = {
  init: initCommand(async (...given) => (await jobs()).launchFor(...given)),
  connect: connectCommand(async (...given) => (await jobs()).connect(...given)),
  'entity-tools': entityToolsCommand(async (...given) =>
    (await jobs()).generateEntityTools(...given),
  ),
  'tools:list': toolsListCommand(async (io) => (await jobs()).toolSummaries(io)),
  'tools:call': toolsCallCommand(
    async (...given) => (await jobs()).operationNamed(...given),
    openCore,
  ),
  ...teamCommands(async (...given) => (await import('./team-jobs.js')).withTeam(...given)),
  'verify-tenant': verifyTenantCommand(
    async (...given) => (await jobs()).verifyTenant(...given),
    PACKAGE.version,
  ),
  sandbox: sandboxCommand(async (options) =>
    (await import('../../sandbox/index.js')).startSandbox(options),
  ),
};
