import type { Command } from '@oclif/core';
import { hyphenated } from '../adapters/driving/cli/flags.js';
import { operationCommand, type OpenCore } from '../adapters/driving/cli/operation-command.js';
import { sandboxCommand } from '../adapters/driving/cli/sandbox-command.js';
import { verifyTenantCommand } from '../adapters/driving/cli/verify-tenant-command.js';
import { CATALOG } from '../domain/catalog.js';
import {
  TenantVerification,
  type Verification,
  type VerifyOptions,
} from '../domain/session/tenant-verification.js';
import { wire } from './container.js';
import { readEnvironment } from './environment.js';
import { frugalTables } from './frugal-tables.js';
import { coreSettings, parseSettings, type Settings } from './settings.js';

const readSettings = async (): Promise<Settings> =>
  parseSettings(await readEnvironment(process.env, process.cwd()));

const openCore: OpenCore = async () => {
  const settings = await readSettings();
  return {
    core: wire(settings, { ports: { tables: frugalTables } })('core'),
    callOptions: { maxRecords: settings.SUPPA_MAX_RECORDS },
  };
};

async function verifyTenant(options: VerifyOptions): Promise<Verification> {
  const { HttpVerifier } = await import('../adapters/driven/suppa-http/checks/run-checks.js');
  const settings = await readSettings();
  const get = wire(settings);
  return new TenantVerification(
    new HttpVerifier(get('http')),
    get('choice'),
    coreSettings(settings),
  ).run(options);
}

/** oclif finds this table through `oclif.commands` in package.json. */
export const COMMANDS: Record<string, Command.Class> = {
  ...Object.fromEntries(
    CATALOG.map((operation) => [hyphenated(operation.name), operationCommand(operation, openCore)]),
  ),
  'verify-tenant': verifyTenantCommand(verifyTenant),
  sandbox: sandboxCommand(async (options) =>
    (await import('../sandbox/index.js')).startSandbox(options),
  ),
};
