import { Command, Errors, Parser, type Interfaces } from '@oclif/core';
import { invalidArgument, toSuppaError, type SuppaError } from '../../../domain/errors.js';
import { checkArgv } from './check-argv.js';
import { exitCodeOf } from './exit-code.js';
import { printable } from './printable.js';

export function tell(lines: string[]): void {
  if (lines.length > 0) process.stderr.write(`${printable(lines.join('\n'))}\n`);
}

export function reportFailure(failure: SuppaError): void {
  // Stdout holds answers alone, so that a failure never flows down a pipe as data.
  tell(
    process.stderr.isTTY ? [`Error: ${failure.message}`, failure.next] : [JSON.stringify(failure)],
  );
  process.exitCode = exitCodeOf(failure);
}

/** What all commands share: strict flags, and one shape and exit code for each failure. */
export abstract class SuppaCommand extends Command {
  protected async readFlags<Flags extends Record<string, unknown>>(
    flags: Interfaces.FlagInput<Flags>,
  ): Promise<Flags> {
    this.parsed = true;
    return (await Parser.parse(checkArgv(this.argv, flags, this.id ?? ''), { flags })).flags;
  }

  protected override async catch(error: Error): Promise<void> {
    const failure =
      error instanceof Errors.CLIError
        ? invalidArgument(
            error.message.replace(/\s*See more help with --help/, '').replace(/\s+/g, ' '),
            `See suppa ${this.id ?? ''} --help.`,
          )
        : toSuppaError(error);
    reportFailure(failure);
  }
}
