import type { Interfaces } from '@oclif/core';
import * as z from 'zod';
import { valueAt } from '../../../domain/base/json.js';
import { argumentSpecs } from '../../../domain/core/operation/argument-specs.js';
import type { Operation } from '../../../domain/core/operation/define-operation.js';
import type { CallOptions } from '../../../domain/core/operation/open-call.js';
import type { Core } from '../../../domain/core/operation/pipeline.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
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
import { givenArguments, type Flags } from './given-arguments.js';
import { untilInterrupted } from './interruption.js';
import { exampleOf, positionalsOf, slotsOf } from './positionals.js';
import { clearProgress, drawProgress } from './progress-bar.js';
import { SuppaCommand, tell, type Runnable } from './suppa-command.js';
import { personAtTerminal } from './terminal-person.js';

/**
 * Settings are read when a command runs, so that a wrong one does not break `suppa help`.
 * `pipe` gets the file that is saved as `-`.
 */
export type OpenCore = (
  operation: Operation,
  pipe?: (bytes: Bytes) => Promise<void>,
) => Promise<{ core: Core; callOptions: CallOptions; locale: Locale }>;

const callFlags = z.object({
  tenant: z.string().optional(),
  format: z.string().optional(),
  all: z.boolean().optional(),
});

const readToken = async (signal: AbortSignal): Promise<string> =>
  (await import('./read-token.js')).readToken(signal);

function operationFlags(operation: Operation): Interfaces.FlagInput {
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

export function operationCommand(operation: Operation, openCore: OpenCore): Runnable {
  const [summary, ...more] = operation.summary.split(/(?<=\.) /);
  return class extends SuppaCommand {
    static override summary = summary;
    static override description = more.join(' ');
    static override usage = `<%= command.id %> ${slotsOf(operation)}`;
    static override aliases = operation.commandAliases ?? [];
    static override flags = operationFlags(operation);
    static override examples = [exampleOf(operation)];
    // Otherwise oclif takes the values after a plugin's command for more of its name.
    static override strict = false;
    static toolset = operation.toolset;

    async run(): Promise<void> {
      const { flags, positionals } = await this.readWords<Flags>(
        operationFlags(operation),
        positionalsOf(operation).length > 0,
      );
      const { tenant, all, format } = callFlags.parse(flags);
      const given = await givenArguments(operation, flags, positionals);
      const output = await prepareOutput(operation, flags, given);
      const { core, callOptions, locale } = await openCore(
        output.operation,
        output.isFile ? fileToStdout : undefined,
      );
      const answer = await untilInterrupted((signal) =>
        core.call(operation.name, output.given, {
          ...callOptions,
          shell: 'command',
          tenant,
          all,
          signal,
          person: personAtTerminal(),
          asksAtGate: process.stdout.isTTY && format === undefined,
          presents: output.presents,
          // The bar would wipe lines of a file that is shown on the same screen.
          onProgress: output.isFile ? undefined : drawProgress,
          onNotice: (text) => tell([text]),
          readToken: flags['with-token'] ? () => readToken(signal) : undefined,
        }),
      ).finally(() => output.isFile || clearProgress());

      await output.print(answer, locale);
      const isPreview = !answer.complete && valueAt(answer.value, 'confirmation_required') === true;
      if (isPreview || answer.presentation) tell(['Nothing was written. Add --confirm to apply.']);
    }
  };
}
