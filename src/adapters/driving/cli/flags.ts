import { Flags, type Interfaces } from '@oclif/core';
import { entriesOf, type Json, type JsonObject } from '../../../domain/base/json.js';
import type { ArgumentSpec } from '../../../domain/core/operation/argument-specs.js';
import { FORMATS } from './formats.js';

export const hyphenated = (name: string): string => name.replaceAll('_', '-');

const helpGroup = 'GLOBAL';

export const GLOBAL_FLAGS = {
  tenant: Flags.string({ helpGroup, summary: 'Alias, host or URL of the tenant for this call' }),
  'args-file': Flags.string({
    helpGroup,
    char: 'f',
    aliases: ['args_file'],
    summary: 'A JSON file of arguments, which no shell can mangle',
    exclusive: ['args-stdin'],
  }),
  'args-stdin': Flags.boolean({
    helpGroup,
    aliases: ['args_stdin'],
    summary: 'The same from stdin',
  }),
  args: Flags.string({
    helpGroup,
    summary: 'The same as JSON text',
    exclusive: ['args-file', 'args-stdin'],
  }),
  format: Flags.string({
    helpGroup,
    options: [...FORMATS],
    summary: 'A table on a terminal and JSON elsewhere, by default',
  }),
  pretty: Flags.boolean({ helpGroup, summary: 'Indented JSON' }),
  confirm: Flags.boolean({
    helpGroup,
    aliases: ['yes'],
    summary: 'Apply, instead of showing a preview or a dry run',
  }),
};

export const JQ_FLAG = {
  jq: Flags.string({
    helpGroup,
    helpValue: '<filter>',
    summary: 'Filter the JSON answer with jq; strings print raw',
  }),
};

/** Where it cannot work it is hidden, and still read, so as to be refused with the reason. */
export const fieldsFlag = (works: boolean): Interfaces.FlagInput => ({
  fields: Flags.string({
    helpGroup,
    hidden: !works,
    helpValue: '<list>',
    summary: 'Only these fields, as in id,title,stage.name',
  }),
});

export const ALL_FLAG = { all: Flags.boolean({ summary: 'Page to the end of the list' }) };

function summaryOf(spec: ArgumentSpec): string {
  return [
    spec.required && '(required)',
    spec.default !== undefined && `[default: ${spec.default}]`,
    spec.description,
    spec.name === 'output_path' && '(- for stdout)',
    spec.form === 'list' && (spec.repeatable ? '(one or more)' : '(comma-separated)'),
  ]
    .filter(Boolean)
    .join(' ');
}

/** Values stay text and no flag is required here: the pipeline judges both, for every caller. */
export function flagsOf(specs: ArgumentSpec[]): Interfaces.FlagInput {
  const flags = specs.map((spec) => {
    const common = {
      summary: summaryOf(spec),
      aliases: [
        ...new Set([spec.name, ...spec.aliases].flatMap((name) => [name, hyphenated(name)])),
      ].filter((name) => name !== hyphenated(spec.name)),
    };
    const helpValue = `<${spec.options?.join('|') ?? (spec.form === 'scalar' ? spec.type : spec.form)}>`;
    const flag =
      spec.type === 'boolean'
        ? Flags.boolean({ ...common, allowNo: spec.default === true })
        : spec.repeatable
          ? Flags.string({ ...common, multiple: true })
          : Flags.string({ ...common, helpValue });
    return [hyphenated(spec.name), flag] as const;
  });
  return Object.fromEntries(flags);
}

export const fileFlagOf = ({ name }: ArgumentSpec): string => `${hyphenated(name)}-file`;

/** Long text and JSON, unless another argument has the name that the flag would take. */
export function readableFromFile(specs: ArgumentSpec[]): ArgumentSpec[] {
  const taken = specs.flatMap(({ name, aliases }) => [name, ...aliases]).map(hyphenated);
  return specs.filter(
    (spec) =>
      (spec.isLongText === true || spec.form === 'json') && !taken.includes(fileFlagOf(spec)),
  );
}

export function fileFlagsOf(specs: ArgumentSpec[]): Interfaces.FlagInput {
  const flags = readableFromFile(specs).map((spec) => {
    const flag = Flags.string({
      helpGroup: 'FILE',
      helpValue: '<path>',
      aliases: [`${spec.name}_file`],
      summary: `--${hyphenated(spec.name)} from a file, or - for stdin`,
    });
    return [fileFlagOf(spec), flag] as const;
  });
  return Object.fromEntries(flags);
}

export const TOKEN_FLAG = {
  'with-token': Flags.boolean({
    aliases: ['with_token'],
    summary: 'Read a token from stdin or a hidden prompt, instead of opening the browser',
    exclusive: ['args-stdin'],
  }),
};

/** A value as a POSIX shell takes it. */
export function asWord(value: Json): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return /^[\p{L}\p{N}_.,:/-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function asFlags(args: JsonObject): string[] {
  return entriesOf(args).map(([name, value]) =>
    typeof value === 'boolean'
      ? `--${value ? '' : 'no-'}${hyphenated(name)}`
      : `--${hyphenated(name)} ${asWord(value)}`,
  );
}
