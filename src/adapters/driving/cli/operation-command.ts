import type { Interfaces } from '@oclif/core';
import * as z from 'zod';
import { invalidArgument } from '../../../domain/base/errors.js';
import { parseJsonText } from '../../../domain/base/json-text.js';
import { valueAt } from '../../../domain/base/json.js';
import { argumentSpecs } from '../../../domain/core/operation/argument-specs.js';
import { jsonObject } from '../../../domain/core/operation/argument-types.js';
import type { Operation } from '../../../domain/core/operation/define-operation.js';
import type { CallOptions } from '../../../domain/core/operation/open-call.js';
import type { Core } from '../../../domain/core/operation/pipeline.js';
import { EXIT } from './exit-code.js';
import { ALL_FLAG, asFlags, flagsOf, GLOBAL_FLAGS, hyphenated, TOKEN_FLAG } from './flags.js';
import { printed } from './formats.js';
import { untilInterrupted } from './interruption.js';
import { clearProgress, drawProgress } from './progress-bar.js';
import { SuppaCommand, tell, type Runnable } from './suppa-command.js';
import { personAtTerminal } from './terminal-person.js';

/** Settings are read when a command runs, so that a wrong one does not break `suppa help`. */
export type OpenCore = (operation: Operation) => Promise<{ core: Core; callOptions: CallOptions }>;

const globalFlags = z.object({
  tenant: z.string().optional(),
  'args-file': z.string().optional(),
  'args-stdin': z.boolean().optional(),
  args: z.string().optional(),
  format: z.string().optional(),
  pretty: z.boolean().default(false),
  all: z.boolean().optional(),
});

type Flags = Record<string, unknown>;

const readToken = async (signal: AbortSignal): Promise<string> =>
  (await import('./read-token.js')).readToken(signal);

function operationFlags(operation: Operation): Interfaces.FlagInput {
  const specs = argumentSpecs(operation);
  const isList = specs.some(({ name }) => name === 'offset');
  return {
    ...flagsOf(specs),
    ...(isList && ALL_FLAG),
    ...(operation.needs?.includes('token-input') && TOKEN_FLAG),
    ...GLOBAL_FLAGS,
    // An operation with formats of its own takes the flag over.
    ...flagsOf(specs.filter(({ name }) => name === 'format')),
  };
}

/** The file's arguments, with the flags over them. */
async function argumentsOf(operation: Operation, flags: Flags): Promise<Flags> {
  const { 'args-file': path, 'args-stdin': fromStdin, args = '{}' } = globalFlags.parse(flags);
  const saved =
    path !== undefined || fromStdin
      ? await (await import('./arguments-file.js')).readArgumentsFile(path)
      : jsonObject.safeParse(parseJsonText(args, '--args')).data;
  if (!saved) throw invalidArgument('--args is not a JSON object.', 'Write {"argument": value}.');
  if (flags.confirm && operation.gate === 'dry_run' && flags['dry-run'] !== false) {
    throw invalidArgument('--confirm does not apply a dry run.', 'Use --no-dry-run.');
  }
  const typed = argumentSpecs(operation)
    .map(({ name }) => [name, flags[hyphenated(name)]] as const)
    .filter(([, value]) => value !== undefined);
  return { ...saved, ...Object.fromEntries(typed) };
}

function exampleOf(operation: Operation): string {
  const required = argumentSpecs(operation).filter((spec) => spec.required);
  const args =
    operation.example ?? Object.fromEntries(required.map(({ name }) => [name, name.toUpperCase()]));
  return ['suppa', hyphenated(operation.name), ...asFlags(args)].join(' ');
}

export function operationCommand(operation: Operation, openCore: OpenCore): Runnable {
  const [summary, ...more] = operation.summary.split(/(?<=\.) /);
  return class extends SuppaCommand {
    static override summary = summary;
    static override description = more.join(' ');
    static override usage = `${hyphenated(operation.name)} [flags]`;
    static override flags = operationFlags(operation);
    static override examples = [exampleOf(operation)];
    static toolset = operation.toolset;

    async run(): Promise<void> {
      const flags = await this.readFlags<Flags>(operationFlags(operation));
      const { tenant, all, pretty, format } = globalFlags.parse(flags);
      const given = await argumentsOf(operation, flags);
      const { core, callOptions } = await openCore(operation);
      const answer = await untilInterrupted((signal) =>
        core.call(operation.name, given, {
          ...callOptions,
          shell: 'command',
          tenant,
          all,
          signal,
          person: personAtTerminal(),
          asksAtGate: process.stdout.isTTY && format === undefined,
          onProgress: drawProgress,
          onNotice: (text) => tell([text]),
          readToken: flags['with-token'] ? () => readToken(signal) : undefined,
        }),
      ).finally(clearProgress);

      process.stdout.write(await printed(answer.value, { format, pretty }));
      const isPreview = !answer.complete && valueAt(answer.value, 'confirmation_required') === true;
      tell([
        ...answer.notes,
        ...(isPreview ? ['Nothing was written. Add --confirm to apply.'] : []),
      ]);
      process.exitCode = answer.complete ? EXIT.done : EXIT.notDone;
    }
  };
}
