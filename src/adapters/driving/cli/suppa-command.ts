import { Command, Config, Errors, Parser, type Interfaces } from '@oclif/core';
import { invalidArgument } from '../../../domain/base/errors.js';
import type { Io } from './io.js';
import { readArgv } from './read-argv.js';
import { reportFailure } from './report.js';

function failureOf(error: unknown, command: string): unknown {
  if (!(error instanceof Errors.CLIError)) return error;
  return invalidArgument(
    error.message.replace(/\s*See more help with --help/, '').replace(/\s+/g, ' '),
    `See suppa ${command} --help.`,
  );
}

/** What all commands share: strict flags, and one shape and exit code for each failure. */
export abstract class SuppaCommand extends Command {
  io: Io = process;
  /** oclif warns of a command that has not called its own `parse`. */
  override parsed = true;

  protected async readFlags<Flags extends Record<string, unknown>>(
    flags: Interfaces.FlagInput<Flags>,
  ): Promise<Flags> {
    const { words } = readArgv(this.argv, flags, this.id ?? '', false);
    return (await Parser.parse(words, { flags })).flags;
  }

  protected override async catch(error: Error): Promise<void> {
    reportFailure(this.io, failureOf(error, this.id ?? ''));
  }
}

export type Runnable = Pick<Command.Class, keyof Command.Class> &
  (new (argv: string[], config: Config) => SuppaCommand);

/** Runs one of our commands without loading oclif's plugins and table, which takes longer than it does. */
export function runDirectly(
  command: Runnable,
  [id = '', ...argv]: string[],
  io: Io,
): Promise<unknown> {
  return Object.assign(new command(argv, new Config({ root: '' })), { id, io })
    .run()
    .catch((error: unknown) => reportFailure(io, failureOf(error, id)));
}
