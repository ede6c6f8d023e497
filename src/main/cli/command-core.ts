import type { OpenCore } from '../../adapters/driving/cli/operation-command.js';
import { wire } from '../../container/container.js';
import { readEnvironment } from '../../settings/environment.js';
import { parseSettings, type Settings } from '../../settings/settings.js';
import { frugalTables } from '../frugal-heap.js';

export const commandSettings = async (): Promise<Settings> =>
  parseSettings(await readEnvironment(process.env, process.cwd()));

export const openCore: OpenCore = async (operation) => {
  const settings = await commandSettings();
  const core = wire(settings, { operations: [operation], ports: { tables: frugalTables } })('core');
  return { core, callOptions: { maxRecords: settings.SUPPA_MAX_RECORDS } };
};
