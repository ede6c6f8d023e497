import * as z from 'zod';
import { invalidArgument } from '../../../domain/base/errors.js';
import { parseJsonText } from '../../../domain/base/json-text.js';
import type { JsonObject } from '../../../domain/base/json.js';
import { quote } from '../../../domain/base/text/quote.js';
import { argumentSpecs, type ArgumentSpec } from '../../../domain/core/call/argument-specs.js';
import { jsonObject } from '../../../domain/core/call/argument-types.js';
import type { Operation } from '../../../domain/core/call/define-operation.js';
import { fileFlagOf, hyphenated, readableFromFile } from './flags.js';
import type * as InputFiles from './input-files.js';
import type { Io } from './io.js';
import { placeWords, usageOf } from './positionals.js';

export type Flags = Record<string, unknown>;

/** One way in which the command line gives an argument. `how` names it in an error. */
type Source = { spec: ArgumentSpec; how: string } & ({ value: unknown } | { path: string });

const inputFlags = z.object({
  'args-file': z.string().optional(),
  'args-stdin': z.boolean().optional(),
  args: z.string().default('{}'),
  'with-token': z.boolean().optional(),
});

const inputFiles = (): Promise<typeof InputFiles> => import('./input-files.js');

function sourcesOf(operation: Operation, flags: Flags, words: string[]): Source[] {
  const specs = argumentSpecs(operation);
  const placed = placeWords(operation, words).map((one) => ({ ...one, how: quote(one.value) }));
  const flagged = specs.flatMap((spec) => {
    const value = flags[hyphenated(spec.name)];
    return value === undefined ? [] : { spec, value, how: `--${hyphenated(spec.name)}` };
  });
  const filed = readableFromFile(specs).flatMap((spec) => {
    const path = flags[fileFlagOf(spec)];
    return typeof path === 'string' ? { spec, path, how: `--${fileFlagOf(spec)} ${path}` } : [];
  });
  return [...placed, ...flagged, ...filed];
}

function assertEachOnce(operation: Operation, sources: Source[]): void {
  for (const source of sources) {
    const first = sources.find(({ spec }) => spec === source.spec) ?? source;
    if (first === source) continue;
    throw invalidArgument(
      `${source.spec.name} is given twice: as ${first.how} and as ${source.how}.`,
      `Give it once. Values with no flag are read in this order: suppa ${usageOf(operation)}.`,
    );
  }
}

/** The arguments that name a file to read, for which `-` is stdin. */
export const FILE_ARGUMENTS = ['file_path', 'source'];

const readsStdin = (source: Source): boolean =>
  'path' in source
    ? source.path === '-'
    : source.value === '-' && FILE_ARGUMENTS.includes(source.spec.name);

function assertOneStdinReader(flags: z.output<typeof inputFlags>, sources: Source[]): void {
  const [first, second] = [
    flags['args-stdin'] && '--args-stdin',
    flags['args-file'] === '-' && '--args-file -',
    flags['with-token'] && '--with-token',
    ...sources.map((source) => readsStdin(source) && source.how),
  ].filter((reader) => typeof reader === 'string');
  if (first === undefined || second === undefined) return;
  throw invalidArgument(
    `${first} and ${second} both read stdin, and only one can.`,
    'Give the path of a file to one of them.',
  );
}

async function savedArguments(io: Io, flags: z.output<typeof inputFlags>): Promise<JsonObject> {
  const path = flags['args-file'];
  if (flags['args-stdin']) return (await inputFiles()).readArgumentsFile(io, '-', '--args-stdin');
  if (path !== undefined)
    return (await inputFiles()).readArgumentsFile(io, path, `--args-file ${path}`);
  const saved = jsonObject.safeParse(parseJsonText(flags.args, '--args')).data;
  if (saved) return saved;
  throw invalidArgument('--args is not a JSON object.', 'Write {"argument": value}.');
}

/** The arguments file's, with those of the command line over them. */
export async function givenArguments(
  operation: Operation,
  flags: Flags,
  words: string[],
  io: Io,
): Promise<Flags> {
  const input = inputFlags.parse(flags);
  const sources = sourcesOf(operation, flags, words);
  assertEachOnce(operation, sources);
  assertOneStdinReader(input, sources);
  const given: Flags = { ...(await savedArguments(io, input)) };
  for (const source of sources) {
    given[source.spec.name] =
      'value' in source
        ? source.value
        : await (await inputFiles()).readValueFile(io, source.path, source.how);
  }
  return given;
}
