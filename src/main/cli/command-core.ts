import type { Io } from '../../adapters/driving/cli/io.js';
import type { OpenCore } from '../../adapters/driving/cli/run-operation.js';
import { createContainer } from '../../container/container.js';
import { TOKENS } from '../../container/tokens.js';
import { readEnvironment } from '../../settings/environment.js';
import { parseSettings, type Settings } from '../../settings/settings.js';

export const commandSettings = async (io: Io): Promise<Settings> =>
  parseSettings(await readEnvironment(io.env, io.cwd()));

export const openCore: OpenCore = async (operation, io, pipe) => {
  const settings = await commandSettings(io);
  const container = createContainer(settings, { operations: [operation] });
  if (pipe) (await import('../../container/overrides.js')).pipeFiles(container, pipe);
  return {
    core: container.get(TOKENS.core),
    callOptions: { maxRecords: settings.SUPPA_MAX_RECORDS },
    locale: { zone: settings.SUPPA_TZ, language: settings.SUPPA_LANG },
  };
};
