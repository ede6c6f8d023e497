import { join } from 'node:path';
import { Config, Errors, handle, Plugin, run, settings, type Interfaces } from '@oclif/core';
import * as z from 'zod';
import { SuppaError } from '../../../domain/base/errors.js';
import { nearestHint } from '../../../domain/base/text/nearest.js';
import { quote } from '../../../domain/base/text/quote.js';
import { EXIT } from './exit-code.js';
import { reportFailure } from './report.js';

const notFound = z.object({ oclif: z.object({ exit: z.literal(127) }) });

/** `suppa help x` is `suppa x --help`. */
function withHelpFlag([first, ...rest]: string[]): string[] {
  if (first === 'help') return [...rest.filter((word) => word !== 'help'), '--help'];
  return first === undefined ? [] : [first, ...rest];
}

function unknownCommand(typed: string, names: string[]): SuppaError {
  const message = typed.startsWith('-')
    ? `The command comes first, before ${typed}.`
    : `There is no command ${quote(typed)}.${nearestHint(typed, names)}`;
  return new SuppaError('unknown_operation', message, 'Run `suppa help` for the list.');
}

/** The words that were meant as a command, if they are none. */
function strangerIn([id = '--help', next = '-']: string[], config: Config): string | undefined {
  if (['--help', '-h', '--version'].includes(id) || config.findCommand(id)) return undefined;
  if (!config.findTopic(id)) return id;
  const inner = `${id}:${next}`;
  return next.startsWith('-') || config.findCommand(inner) || config.findTopic(inner)
    ? undefined
    : `${id} ${next}`;
}

/** oclif finds its own plugins only among installed dependencies, and ours are in the bundle. */
async function loadConfig(packageRoot: string): Promise<Config> {
  const { root, pjson, plugins } = await Config.load(packageRoot);
  for (const name of pjson.oclif.plugins ?? []) {
    if (plugins.has(name)) continue;
    const plugin = new Plugin({ root: join(root, 'dist/programs', name), type: 'core' });
    await plugin.load();
    plugins.set(name, plugin);
  }
  return Config.load({ root, plugins });
}

export async function runCli(words: string[], packageRoot: string): Promise<void> {
  // Everything is built ahead, so oclif need not look for a TypeScript compiler.
  settings.enableAutoTranspile = false;
  const argv = withHelpFlag(words);
  try {
    const config = await loadConfig(packageRoot);
    const stranger = strangerIn(argv, config);
    // On a terminal, oclif's plugin offers the nearest command. A script gets a failure it can parse.
    if (stranger === undefined || (process.stdin.isTTY && !stranger.startsWith('-')))
      await run(argv, config);
    else
      reportFailure(
        process,
        unknownCommand(
          stranger,
          config.commandIDs.map((id) => id.replaceAll(':', ' ')),
        ),
      );
  } catch (error) {
    const failure = error instanceof Error ? error : new Errors.CLIError(String(error));
    await handle(
      notFound.safeParse(error).success
        ? new Errors.CLIError(failure.message, { exit: EXIT.refusedUnsent })
        : failure,
    );
  }
}

/** Those that were linked or installed, as they stand now. */
export async function userPlugins(packageRoot: string): Promise<Interfaces.Plugin[]> {
  return (await Config.load(packageRoot))
    .getPluginsList()
    .filter(({ type }) => type === 'link' || type === 'user');
}
