import findNpm from '../../adapters/driven/plugins/find-npm.js';
import { pluginFile } from '../../adapters/driven/plugins/load-plugins.js';
import type { Io } from '../../adapters/driving/cli/io.js';
import { reportFailure, tell } from '../../adapters/driving/cli/report.js';
import { runCli, userPlugins } from '../../adapters/driving/cli/run-cli.js';
import { runDirectly } from '../../adapters/driving/cli/suppa-command.js';
import { PACKAGE_ROOT } from '../../settings/package-info.js';
import { OCLIF_DATA_DIR } from '../../settings/settings.js';
import { pluginsFolder } from '../saved-plugins.js';
import { OWN_COMMANDS } from './own-commands.js';

/** Whether `argv` named one. */
export async function runOwnCommand(argv: string[], io: Io): Promise<boolean> {
  for (const [id, command] of Object.entries(OWN_COMMANDS)) {
    const words = id.split(':');
    if (!words.every((word, at) => argv[at] === word)) continue;
    await runDirectly(command, [words.join(' '), ...argv.slice(words.length)], io);
    return true;
  }
  return false;
}

/** Without npm, oclif would say that a plugin is not in the registry, or that it was removed. */
async function needsNpm(argv: string[]): Promise<boolean> {
  if (argv.some((word) => ['--no-install', '--help', '-h'].includes(word))) return false;
  const action = /^plugins[ :](\w+)/.exec(argv.join(' '))?.[1] ?? '';
  if (!['uninstall', 'remove', 'unlink', 'reset'].includes(action))
    return ['install', 'add', 'update', 'link'].includes(action);
  return (await userPlugins(PACKAGE_ROOT)).some(({ type }) => type === 'user');
}

/** Help, plugins and their commands. oclif writes to the streams of the process itself. */
export async function runWithOclif(argv: string[]): Promise<void> {
  process.env[OCLIF_DATA_DIR] = pluginsFolder();
  try {
    if (await needsNpm(argv)) await findNpm();
  } catch (error) {
    reportFailure(process, error);
    return;
  }
  await runCli(argv, PACKAGE_ROOT);
  if (!argv[0]?.startsWith('plugins')) return;
  // The server lists a plugin's tools from a manifest, so that it need load no plugin to start.
  const plugins = (await userPlugins(PACKAGE_ROOT)).flatMap(pluginFile);
  await (await import('../plugins.js')).relistPlugins(plugins, (text) => tell(process, [text]));
}
