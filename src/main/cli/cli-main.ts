import { hyphenated } from '../../adapters/driving/cli/flags.js';
import { operationCommand } from '../../adapters/driving/cli/operation-command.js';
import { runDirectly } from '../../adapters/driving/cli/suppa-command.js';
import { CATALOG } from '../../domain/catalog.js';
import { openCore } from './command-core.js';

/** Runs the command if it is a built-in operation. Any other is for `cli-oclif.ts`. */
export async function runOperation(): Promise<boolean> {
  // A reader such as `head` may close the pipe early, which is no failure.
  process.stdout.on('error', () => process.exit());
  const [id = '', ...flags] = process.argv.slice(2);
  const operation = CATALOG.find(({ name }) => hyphenated(name) === id);
  if (!operation || flags.includes('--help') || flags.includes('-h')) return false;
  await runDirectly(operationCommand(operation, openCore), id, flags);
  return true;
}
