import * as z from 'zod';
import { invalidArgument, SuppaError, toSuppaError } from '../../../domain/base/errors.js';
import type { Json } from '../../../domain/base/json.js';
import type { Answer } from '../../../domain/core/call/answer.js';
import { argumentSpecs } from '../../../domain/core/call/argument-specs.js';
import type { Operation } from '../../../domain/core/call/define-operation.js';
import { isWrite } from '../../../domain/core/settings/policy.js';
import type { Narrowed } from './chosen-fields.js';
import { EXIT } from './exit-code.js';
import { layoutOf, printed, type Locale } from './formats.js';
import type { Flags } from './given-arguments.js';
import type { Io } from './io.js';
import { printableJson } from './printable.js';
import { reportFailure, tell } from './report.js';

const outputFlags = z.object({
  format: z.string().optional(),
  pretty: z.boolean().default(false),
  jq: z.string().optional(),
  fields: z.string().optional(),
});

/** The fields of an answer are known only once it has come, which is too late after a write. */
export const onlyReads = (operation: Operation): boolean =>
  !isWrite(operation) && !operation.changesMachine;

/** What is to be called, and how its answer is printed. */
export interface Output extends Omit<Narrowed, 'pick'> {
  /** Stdout is kept for the file that the operation saves. */
  isFile: boolean;
  /** It is laid out for a person, who is shown a preview's presentation. */
  presents: boolean;
  print(answer: Answer, locale: Locale): Promise<void>;
}

/** Without the flags that the operation has taken over for arguments of its own. */
function flagsFor(operation: Operation, flags: Flags): z.output<typeof outputFlags> {
  const own = argumentSpecs(operation).flatMap(({ name, aliases }) => [name, ...aliases]);
  return outputFlags.parse(
    Object.fromEntries(Object.entries(flags).filter(([name]) => !own.includes(name))),
  );
}

function assertTheyFit(operation: Operation, flags: Flags, isFile: boolean): void {
  const { format, jq, fields } = flagsFor(operation, flags);
  if (fields !== undefined && !onlyReads(operation)) {
    const values = 'fields_json' in operation.input ? ' Values to write go in --fields-json.' : '';
    throw invalidArgument(
      '--fields is only for commands that change nothing.',
      `Pick from the answer with --jq, as in --jq .id.${values}`,
    );
  }
  if (jq !== undefined && (format ?? 'json') !== 'json')
    throw invalidArgument(`--jq filters JSON, yet --format is ${format}.`, 'Give one of them.');
  if (isFile && (jq ?? format) !== undefined) {
    throw invalidArgument(
      '--jq and --format shape the answer, and --output-path - prints the file instead.',
      'Leave them out, or give --output-path a path.',
    );
  }
}

/** The call was made, so its answer is not lost, and the exit code is not that of a refusal. */
function reportFilterFailure(io: Io, error: unknown, operation: Operation, value: Json): void {
  const { code, message, next } = toSuppaError(error);
  const kept = 'The call itself was made, and its answer is above. Read it before you call again.';
  if (!onlyReads(operation)) tell(io, [printableJson(JSON.stringify(value))]);
  reportFailure(io, new SuppaError(code, message, onlyReads(operation) ? next : kept));
  io.exitCode = EXIT.notDone;
}

/** Refuses, before any call, the flags of output that cannot work. */
export async function prepareOutput(
  operation: Operation,
  flags: Flags,
  given: Flags,
  io: Io,
): Promise<Output> {
  const isFile = given.output_path === '-';
  assertTheyFit(operation, flags, isFile);
  const { jq, fields, pretty } = flagsFor(operation, flags);
  // An operation's own `--format json` means JSON here too.
  const { format } = outputFlags.pick({ format: true }).parse(flags);
  const filter = jq === undefined ? undefined : await (await import('./jq.js')).compileJq(jq);
  const narrowed =
    fields === undefined
      ? undefined
      : (await import('./chosen-fields.js')).chooseFields(operation, given, fields);
  const layout = filter ? 'json' : layoutOf(io, { format, pretty }).format;
  const flat = layout !== 'json';

  async function print(answer: Answer, locale: Locale): Promise<void> {
    const value = narrowed ? narrowed.pick(answer.value, flat) : answer.value;
    if (isFile) tell(io, [printableJson(JSON.stringify(value))]);
    else if (answer.presentation)
      io.stdout.write(
        (await import('./change-text.js')).changeText(answer.presentation, io.stdout),
      );
    else if (!filter) {
      const reading = { ...locale, showsAll: narrowed !== undefined };
      io.stdout.write(await printed(io, value, { format, pretty, reading }));
    }
    const isBlank = flat && Array.isArray(value) && value.length === 0 && io.stdout.isTTY;
    tell(io, isBlank && answer.notes.length === 0 ? ['No rows.'] : answer.notes);
    io.exitCode = answer.complete ? EXIT.done : EXIT.notDone;
    try {
      if (filter) io.stdout.write(filter(value, { pretty, isTerminal: io.stdout.isTTY }));
    } catch (error) {
      reportFilterFailure(io, error, operation, value);
    }
  }
  return { operation, given, ...narrowed, isFile, presents: layout === 'table', print };
}
