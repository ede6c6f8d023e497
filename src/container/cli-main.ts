import { hyphenated } from '../adapters/driving/cli/flags.js';
import { operationCommand } from '../adapters/driving/cli/operation-command.js';
import { runDirectly, tell } from '../adapters/driving/cli/suppa-command.js';
import { CATALOG } from '../domain/catalog.js';
import { openCore } from './command-core.js';
import { OCLIF_DATA_DIR } from './settings.js';

async function throughOclif(argv: string[], launcher: string): Promise<void> {
  const [{ runCli, userPlugins }, { pluginFile, relistPlugins }, { pluginsFolder }] =
    await Promise.all([
      import('../adapters/driving/cli/run-cli.js'),
      import('./plugins.js'),
      import('./plugin-manifest.js'),
    ]);
  process.env[OCLIF_DATA_DIR] = pluginsFolder();
  await runCli(argv, launcher);
  // The server lists a plugin's tools from a manifest, so that it need load no plugin to start.
  if (argv[0]?.startsWith('plugins'))
    await relistPlugins((await userPlugins(launcher)).flatMap(pluginFile), (text) => tell([text]));
}

/** `launcher` is the URL of a file in the package, from which oclif finds package.json. */
export async function main(launcher: string): Promise<void> {
  // A reader such as `head` may close the pipe early, which is no failure.
  process.stdout.on('error', () => process.exit());
  const argv = process.argv.slice(2);
  const [id = '', ...flags] = argv;
  const operation = CATALOG.find(({ name }) => hyphenated(name) === id);
  if (operation && !flags.includes('--help') && !flags.includes('-h'))
    await runDirectly(operationCommand(operation, openCore), id, flags);
  else await throughOclif(argv, launcher);
}
