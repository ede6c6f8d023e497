import type { Interfaces } from '@oclif/core';
import { entriesOf, type Json, type JsonObject } from '../../../domain/base/json.js';
import type { ArgumentSpec } from '../../../domain/core/call/argument-specs.js';
import { FORMATS } from './formats.js';

export const hyphenated = (name: string): string => name.replaceAll('_', '-');

type TextFlag = Interfaces.OptionFlag<string | undefined>;
type Switch = Interfaces.BooleanFlag<boolean>;

// The same as oclif's `Flags.string` and `Flags.boolean`, which would load all of oclif.
const textFlag = (traits: Partial<TextFlag>): TextFlag => ({
  type: 'option',
  name: '',
  input: [],
  parse: async (text) => text,
  ...traits,
});
const switchFlag = (traits: Partial<Switch>): Switch => ({
  type: 'boolean',
  name: '',
  allowNo: false,
  parse: async (isOn) => isOn,
  ...traits,
});

const helpGroup = 'GLOBAL';

export const GLOBAL_FLAGS = {
  tenant: textFlag({ helpGroup, summary: 'Alias, host or URL of the tenant for this call' }),
  'args-file': textFlag({
    helpGroup,
    char: 'f',
    aliases: ['args_file'],
    summary: 'A JSON file of arguments, which no shell can mangle',
    exclusive: ['args-stdin'],
  }),
  'args-stdin': switchFlag({
    helpGroup,
    aliases: ['args_stdin'],
    summary: 'The same from stdin',
  }),
  args: textFlag({
    helpGroup,
    summary: 'The same as JSON text',
    exclusive: ['args-file', 'args-stdin'],
  }),
  format: textFlag({
    helpGroup,
    options: [...FORMATS],
    summary: 'A table on a terminal and JSON elsewhere, by default',
  }),
  pretty: switchFlag({ helpGroup, summary: 'Indented JSON' }),
  confirm: switchFlag({
    helpGroup,
    aliases: ['yes'],
    summary: 'Apply, instead of showing a preview or a dry run',
  }),
};

export const JQ_FLAG = {
  jq: textFlag({
    helpGroup,
    helpValue: '<filter>',
    summary: 'Filter the JSON answer with jq; strings print raw',
  }),
};

/** Where it cannot work it is hidden, and still read, so as to be refused with the reason. */
export const fieldsFlag = (works: boolean): Interfaces.FlagInput => ({
  fields: textFlag({
    helpGroup,
    hidden: !works,
    helpValue: '<list>',
    summary: 'Only these fields, as in id,title,stage.name',
  }),
});

export const ALL_FLAG = { all: switchFlag({ summary: 'Page to the end of the list' }) };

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
        ? switchFlag({ ...common, allowNo: spec.default === true })
        : spec.repeatable
          ? textFlag({ ...common, multiple: true })
          : textFlag({ ...common, helpValue });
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
    const flag = textFlag({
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
  'with-token': switchFlag({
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
