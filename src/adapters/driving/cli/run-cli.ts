import { Config, Errors, handle, run, settings } from '@oclif/core';
import { SuppaError } from '../../../domain/errors.js';
import { nearestHint } from '../../../domain/text/nearest.js';
import { quote } from '../../../domain/text/quote.js';
import { reportFailure } from './suppa-command.js';

/** `suppa help x` is `suppa x --help`. */
function withHelpFlag([first, ...rest]: string[]): string[] {
  if (first === 'help') return [...rest, '--help'];
  return first === undefined ? [] : [first, ...rest];
}

function unknownCommand(typed: string, names: string[]): SuppaError {
  const message = typed.startsWith('-')
    ? `The command comes first, before ${typed}.`
    : `There is no command ${quote(typed)}.${nearestHint(typed, names)}`;
  return new SuppaError('unknown_operation', message, 'Run `suppa help` for the list.');
}

export async function runCli(words: string[], launcher: string): Promise<void> {
  // Everything is built ahead, so oclif need not look for a TypeScript compiler.
  settings.enableAutoTranspile = false;
  // A reader such as `head` may close the pipe early, which is no failure.
  process.stdout.on('error', () => process.exit());
  const argv = withHelpFlag(words);
  try {
    const config = await Config.load(launcher);
    const [id = '--help'] = argv;
    if (['--help', '-h', '--version'].includes(id) || config.findCommand(id))
      await run(argv, config);
    else reportFailure(unknownCommand(id, config.commandIDs));
  } catch (error) {
    await handle(error instanceof Error ? error : new Errors.CLIError(String(error)));
  }
}
