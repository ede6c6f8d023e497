import { hyphenated } from '../../adapters/driving/cli/flags.js';
import { operationCommand } from '../../adapters/driving/cli/operation-command.js';
import { runDirectly } from '../../adapters/driving/cli/suppa-command.js';
import { CATALOG } from '../../domain/catalog.js';
import { openCore } from './command-core.js';

/** `launcher` is the URL of a file in the package, from which oclif finds package.json. */
export async function main(launcher: string): Promise<void> {
  // A reader such as `head` may close the pipe early, which is no failure.
  process.stdout.on('error', () => process.exit());
  const [id = '', ...flags] = process.argv.slice(2);
  const operation = CATALOG.find(
    ({ name, commandAliases }) => hyphenated(name) === id || commandAliases?.includes(id),
  );
  const first = flags.find((word) => ['--help', '-h', '--'].includes(word));
  // A built-in operation needs none of oclif's table, help or plugins, and starts faster without.
  if (operation && (first === undefined || first === '--'))
    await runDirectly(operationCommand(operation, openCore), id, flags);
  else await (await import('./cli-oclif.js')).runWithOclif(launcher);
}
