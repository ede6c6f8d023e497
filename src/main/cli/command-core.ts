import type { OpenCore } from '../../adapters/driving/cli/operation-command.js';
import { createContainer } from '../../container/container.js';
import { TOKENS } from '../../container/tokens.js';
import { readEnvironment } from '../../settings/environment.js';
import { parseSettings, type Settings } from '../../settings/settings.js';

export const commandSettings = async (): Promise<Settings> =>
  parseSettings(await readEnvironment(process.env, process.cwd()));

export const openCore: OpenCore = async (operation) => {
  const settings = await commandSettings();
  const core = createContainer(settings, { operations: [operation] }).get(TOKENS.core);
  return { core, callOptions: { maxRecords: settings.SUPPA_MAX_RECORDS } };
};
