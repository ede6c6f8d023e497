import { pluginFile } from '../../adapters/driven/plugins/load-plugins.js';
import { runCli, userPlugins } from '../../adapters/driving/cli/run-cli.js';
import { tell } from '../../adapters/driving/cli/suppa-command.js';
import { OCLIF_DATA_DIR } from '../../settings/settings.js';
import { relistPlugins } from '../plugins.js';
import { pluginsFolder } from '../saved-plugins.js';

export async function runWithOclif(launcher: string): Promise<void> {
  const argv = process.argv.slice(2);
  process.env[OCLIF_DATA_DIR] = pluginsFolder();
  await runCli(argv, launcher);
  // The server lists a plugin's tools from a manifest, so that it need load no plugin to start.
  if (argv[0]?.startsWith('plugins'))
    await relistPlugins((await userPlugins(launcher)).flatMap(pluginFile), (text) => tell([text]));
}
