import type { Command } from '@oclif/core';
import { hyphenated } from '../adapters/driving/cli/flags.js';
import { operationCommand, type OpenCore } from '../adapters/driving/cli/operation-command.js';
import { sandboxCommand } from '../adapters/driving/cli/sandbox-command.js';
import { CATALOG } from '../domain/catalog.js';
import { createCore } from './container.js';
import { readEnvironment } from './environment.js';
import { parseSettings } from './settings.js';

const openCore: OpenCore = async () => {
  const settings = parseSettings(await readEnvironment(process.env, process.cwd()));
  return { core: createCore(settings), callOptions: { maxRecords: settings.SUPPA_MAX_RECORDS } };
};

/** oclif finds this table through `oclif.commands` in package.json. */
export const COMMANDS: Record<string, Command.Class> = {
  ...Object.fromEntries(
    CATALOG.map((operation) => [hyphenated(operation.name), operationCommand(operation, openCore)]),
  ),
  sandbox: sandboxCommand(async (options) =>
    (await import('../sandbox/index.js')).startSandbox(options),
  ),
};
