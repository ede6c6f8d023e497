import { toSuppaError } from '../../../domain/base/errors.js';
import { exitCodeOf } from './exit-code.js';
import type { Io } from './io.js';
import { printable } from './printable.js';

export function tell({ stderr }: Io, lines: string[]): void {
  if (lines.length > 0) stderr.write(`${printable(lines.join('\n'))}\n`);
}

export function reportFailure(io: Io, error: unknown): void {
  const failure = toSuppaError(error);
  // That failure is worded for an agent, and here it is the person's own answer.
  const inWords =
    failure.code === 'not_approved'
      ? ['Not applied. Nothing was written.']
      : [`Error: ${failure.message}`, failure.next];
  // Stdout holds answers alone, so that a failure never flows down a pipe as data.
  tell(io, io.stderr.isTTY ? inWords : [JSON.stringify(failure)]);
  io.exitCode = exitCodeOf(failure);
}
