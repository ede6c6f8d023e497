import { Command, Config, Errors, Parser, type Interfaces } from '@oclif/core';
import { invalidArgument, toSuppaError, type SuppaError } from '../../../domain/base/errors.js';
import { checkArgv } from './check-argv.js';
import { exitCodeOf } from './exit-code.js';
import { printable } from './printable.js';

export function tell(lines: string[]): void {
  if (lines.length > 0) process.stderr.write(`${printable(lines.join('\n'))}\n`);
}

export function reportFailure(failure: SuppaError): void {
  // That failure is worded for an agent, and here it is the person's own answer.
  const inWords =
    failure.code === 'not_approved'
      ? ['Not applied. Nothing was written.']
      : [`Error: ${failure.message}`, failure.next];
  // Stdout holds answers alone, so that a failure never flows down a pipe as data.
  tell(process.stderr.isTTY ? inWords : [JSON.stringify(failure)]);
  process.exitCode = exitCodeOf(failure);
}

function failureOf(error: unknown, command: string): SuppaError {
  if (!(error instanceof Errors.CLIError)) return toSuppaError(error);
  return invalidArgument(
    error.message.replace(/\s*See more help with --help/, '').replace(/\s+/g, ' '),
    `See suppa ${command} --help.`,
  );
}

/** What all commands share: strict flags, and one shape and exit code for each failure. */
export abstract class SuppaCommand extends Command {
  protected async readFlags<Flags extends Record<string, unknown>>(
    flags: Interfaces.FlagInput<Flags>,
  ): Promise<Flags> {
    return (await this.readWords(flags, false)).flags;
  }

  protected async readWords<Flags extends Record<string, unknown>>(
    flags: Interfaces.FlagInput<Flags>,
    takesPositionals: boolean,
  ): Promise<{ flags: Flags; positionals: string[] }> {
    this.parsed = true;
    const { words, positionals } = checkArgv(this.argv, flags, this.id ?? '', takesPositionals);
    return { flags: (await Parser.parse(words, { flags })).flags, positionals };
  }

  protected override async catch(error: Error): Promise<void> {
    reportFailure(failureOf(error, this.id ?? ''));
  }
}

export type Runnable = Pick<Command.Class, keyof Command.Class> &
  (new (argv: string[], config: Config) => Command);

/** Runs one of our commands without loading oclif's plugins and table, which takes longer than it does. */
export function runDirectly(command: Runnable, id: string, argv: string[]): Promise<unknown> {
  return Object.assign(new command(argv, new Config({ root: '' })), { id })
    .run()
    .catch((error: unknown) => reportFailure(failureOf(error, id)));
}
