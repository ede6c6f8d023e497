import { hyphenated } from '../../adapters/driving/cli/flags.js';
import { operationCommand } from '../../adapters/driving/cli/operation-command.js';
import type { Runnable } from '../../adapters/driving/cli/suppa-command.js';
import { CATALOG } from '../../domain/catalog.js';
import { installedOperations } from '../plugins.js';
import { openCore } from './command-core.js';
import { OWN_COMMANDS } from './own-commands.js';

/** oclif finds this table through `oclif.commands` in package.json. */
export const COMMANDS: Record<string, Runnable> = {
  ...Object.fromEntries(
    [...CATALOG, ...(await installedOperations())].map((operation) => [
      hyphenated(operation.name),
      operationCommand(operation, openCore),
    ]),
  ),
  ...OWN_COMMANDS,
};
