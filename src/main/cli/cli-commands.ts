import type { Command } from '@oclif/core';
import { connectCommand } from '../../adapters/driving/cli/connect-command.js';
import { entityToolsCommand } from '../../adapters/driving/cli/entity-tools-command.js';
import { hyphenated } from '../../adapters/driving/cli/flags.js';
import { initCommand } from '../../adapters/driving/cli/init-command.js';
import { operationCommand } from '../../adapters/driving/cli/operation-command.js';
import { sandboxCommand } from '../../adapters/driving/cli/sandbox-command.js';
import { toolsCallCommand, toolsListCommand } from '../../adapters/driving/cli/tools-commands.js';
import { verifyTenantCommand } from '../../adapters/driving/cli/verify-tenant-command.js';
import { CATALOG } from '../../domain/catalog.js';
import { installedOperations } from '../plugins.js';
import { openCore } from './command-core.js';
import type * as Jobs from './command-jobs.js';

const jobs = (): Promise<typeof Jobs> => import('./command-jobs.js');

/** oclif finds this table through `oclif.commands` in package.json. */
export const COMMANDS: Record<string, Command.Class> = {
  ...Object.fromEntries(
    [...CATALOG, ...(await installedOperations())].map((operation) => [
      hyphenated(operation.name),
      operationCommand(operation, openCore),
    ]),
  ),
  init: initCommand(async (tenant) => (await jobs()).launchFor(tenant)),
  connect: connectCommand(async (url, tenant) => (await jobs()).connect(url, tenant)),
  'entity-tools': entityToolsCommand(async (names, tenant) =>
    (await jobs()).generateEntityTools(names, tenant),
  ),
  'tools:list': toolsListCommand(async () => (await jobs()).toolSummaries()),
  'tools:call': toolsCallCommand(async (tool) =>
    operationCommand(await (await jobs()).operationNamed(tool), openCore),
  ),
  'verify-tenant': verifyTenantCommand(async (options) => (await jobs()).verifyTenant(options)),
  sandbox: sandboxCommand(async (options) =>
    (await import('../../sandbox/index.js')).startSandbox(options),
  ),
};
