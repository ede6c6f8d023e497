import { gateCommand, hookCommand } from '../adapters/driving/guards/gate-commands.js';
import { installCommand } from '../adapters/driving/guards/install-guards.js';
import { messageOf, SuppaError } from '../domain/base/errors.js';
import type { SourceReader } from '../domain/ports/source-reader.js';

const reader: SourceReader = {
  async read(root) {
    // The compiler is slow to load, and most hooks have nothing to check.
    const { readApplication } =
      await import('../adapters/driven/typescript-source/read-application.js');
    const { DiskFiles } = await import('../adapters/driven/local-files/disk-files.js');
    return readApplication(await new DiskFiles().folder(root));
  },
};

const COMMANDS = { install: installCommand, gate: gateCommand, hook: hookCommand };

/** The skill's scripts and the installer. They need no tenant, so they read no settings. */
export async function main(command: keyof typeof COMMANDS): Promise<void> {
  try {
    process.exitCode = await COMMANDS[command](process.argv.slice(2), reader);
  } catch (error) {
    process.stderr.write(
      `${messageOf(error)}${error instanceof SuppaError ? ` ${error.next}` : ''}\n`,
    );
    process.exitCode = command === 'hook' ? 1 : 2;
  }
}
