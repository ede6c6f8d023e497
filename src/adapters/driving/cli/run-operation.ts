import type { Interfaces } from '@oclif/core';
import * as z from 'zod';
import type { Answer } from '../../../domain/core/call/answer.js';
import { argumentSpecs } from '../../../domain/core/call/argument-specs.js';
import type { Operation } from '../../../domain/core/call/define-operation.js';
import type { CallOptions } from '../../../domain/core/pipeline/open-call.js';
import type { Core } from '../../../domain/core/pipeline/pipeline.js';
import type { Pipe } from '../../../domain/ports/local-files.js';
import { onlyReads, prepareOutput } from './answer-output.js';
import { fileToStdout } from './file-to-stdout.js';
import {
  ALL_FLAG,
  fieldsFlag,
  fileFlagsOf,
  flagsOf,
  GLOBAL_FLAGS,
  JQ_FLAG,
  TOKEN_FLAG,
} from './flags.js';
import type { Locale } from './formats.js';
import { FILE_ARGUMENTS, givenArguments } from './given-arguments.js';
import { untilInterrupted } from './interruption.js';
import type { Io } from './io.js';
import { positionalsOf } from './positionals.js';
import { clearProgress, drawProgress } from './progress-bar.js';
import { readArgv } from './read-argv.js';
import { tell } from './report.js';
import { personAtTerminal } from './terminal-person.js';

/**
 * Settings are read when a command runs, so that a wrong one does not break `suppa help`.
 */
export type OpenCore = (
  operation: Operation,
  io: Io,
  pipe?: Pipe,
) => Promise<{ core: Core; callOptions: CallOptions; locale: Locale }>;

const callFlags = z.object({
  tenant: z.string().optional(),
  format: z.string().optional(),
  all: z.boolean().optional(),
});

/** As large as the largest file that is read. */
const MOST_PIPED_BYTES = 50_000_000;

function pipeOf(io: Io): Pipe {
  let received: Promise<Uint8Array> | undefined;
  const receive = async (): Promise<Uint8Array> =>
    (await import('./input-files.js')).readBytes(io.stdin, 'stdin', MOST_PIPED_BYTES);
  return { write: (bytes) => fileToStdout(io, bytes), read: () => (received ??= receive()) };
}

const readToken = async (io: Io, signal: AbortSignal): Promise<string> =>
  (await import('./read-token.js')).readToken(io, signal);

export function operationFlags(operation: Operation): Interfaces.FlagInput {
  const specs = argumentSpecs(operation);
  const names = specs.flatMap(({ name, aliases }) => [name, ...aliases]);
  return {
    ...flagsOf(specs),
    ...fileFlagsOf(specs),
    ...(names.includes('offset') && ALL_FLAG),
    ...(operation.needs?.includes('token-input') && TOKEN_FLAG),
    ...GLOBAL_FLAGS,
    // An operation with formats or fields of its own takes the flag over.
    ...flagsOf(specs.filter(({ name }) => name === 'format')),
    ...(!names.includes('fields') && fieldsFlag(onlyReads(operation))),
    ...(!names.includes('jq') && JQ_FLAG),
  };
}

/** What to type after a preview. A dry run in JSON says nothing, since it ends as a success. */
function waysOn({ preview, presentation, complete }: Answer): string[] {
  if (preview?.state !== 'open' || (complete && !presentation)) return [];
  return [
    ...(presentation?.sample ? [`To see every row: suppa get-preview ${preview.id} --all`] : []),
    'Nothing was written. Add --confirm to apply.',
  ];
}

/** `id` is the command as it was typed. */
export async function runOperation(
  operation: Operation,
  [id = '', ...argv]: string[],
  io: Io,
  openCore: OpenCore,
): Promise<void> {
  const takesPositionals = positionalsOf(operation).length > 0;
  const { flags, positionals } = readArgv(argv, operationFlags(operation), id, takesPositionals);
  const { tenant, all, format } = callFlags.parse(flags);
  const given = await givenArguments(operation, flags, positionals, io);
  const output = await prepareOutput(operation, flags, given, io);
  const { core, callOptions, locale } = await openCore(
    output.operation,
    io,
    output.isFile || FILE_ARGUMENTS.some((name) => given[name] === '-') ? pipeOf(io) : undefined,
  );
  const answer = await untilInterrupted((signal) =>
    core.call(operation.name, output.given, {
      ...callOptions,
      shell: 'command',
      tenant,
      all,
      signal,
      person: personAtTerminal(io),
      asksAtGate: io.stdout.isTTY && format === undefined,
      presents: output.presents,
      // The bar would wipe lines of a file that is shown on the same screen.
      onProgress: output.isFile ? undefined : (progress) => drawProgress(io, progress),
      onNotice: (text) => tell(io, [text]),
      readToken: flags['with-token'] ? () => readToken(io, signal) : undefined,
    }),
  ).finally(() => output.isFile || clearProgress(io));

  await output.print(answer, locale);
  tell(io, waysOn(answer));
}
