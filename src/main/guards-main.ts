import {
  gateCommand,
  hookCommand,
  type RunGate,
} from '../adapters/driving/guards/gate-commands.js';
import { installCommand } from '../adapters/driving/guards/install-guards.js';
import { lazyDisk, lazySources } from '../container/local-files.js';
import { messageOf, SuppaError } from '../domain/base/errors.js';
import { judgeCode } from '../domain/operations/entity-code/judge-code.js';

export { installUnasked } from '../adapters/driving/guards/install-guards.js';

const runGate: RunGate = async (root, strict) =>
  judgeCode(await lazySources.read(await lazyDisk().folder(root)), strict);

const COMMANDS = { install: installCommand, gate: gateCommand, hook: hookCommand };

/** The skill's scripts and the installer. They need no tenant, so they read no settings. */
export async function main(command: keyof typeof COMMANDS): Promise<void> {
  try {
    process.exitCode = await COMMANDS[command](process.argv.slice(2), runGate);
  } catch (error) {
    process.stderr.write(
      `${messageOf(error)}${error instanceof SuppaError ? ` ${error.next}` : ''}\n`,
    );
    process.exitCode = command === 'hook' ? 1 : 2;
  }
}
