import type { Interfaces } from '@oclif/core';
import { invalidArgument, type SuppaError } from '../../../domain/base/errors.js';
import { nearest } from '../../../domain/base/text/nearest.js';
import { quote } from '../../../domain/base/text/quote.js';

type Flag = Interfaces.FlagInput[string];

type Spelling = { key: string; flag: Flag; isNegated?: true };

function spellings(flags: Interfaces.FlagInput): Map<string, Spelling> {
  const entries = Object.entries(flags).flatMap(([key, flag]): [string, Spelling][] => {
    const names = [key, ...(flag.aliases ?? [])];
    const negations = flag.type === 'boolean' && flag.allowNo ? names : [];
    return [
      ...names.map((name): [string, Spelling] => [`--${name}`, { key, flag }]),
      ...negations.map((name): [string, Spelling] => [
        `--no-${name}`,
        { key, flag, isNegated: true },
      ]),
      ...[flag.char ?? []].flat().map((char): [string, Spelling] => [`-${char}`, { key, flag }]),
    ];
  });
  return new Map(entries);
}

function stray(word: string, flags: Interfaces.FlagInput, help: string): SuppaError {
  return invalidArgument(
    `${quote(word)} belongs to no flag.`,
    `Every value follows its flag, as in --${Object.keys(flags)[0] ?? 'tenant'} VALUE. Quote a value that has spaces. A switch such as --confirm takes no value. ${help}`,
  );
}

function unknownFlag(word: string, flags: Interfaces.FlagInput, help: string): SuppaError {
  const near = nearest(word, Object.keys(flags));
  const hint = near === undefined ? '' : ` The nearest is --${near}.`;
  return invalidArgument(`There is no flag ${quote(word)}.${hint}`, help);
}

/** Unlike `-`, `-7d` and `- an item`, which are values. */
const LIKE_A_FLAG = /^-+\p{L}/u;

/** After a switch, these were meant for it, and must not pass for a title or a search. */
const TRUTH = /^\$?(?:true|false)$/i;

type Value = string | boolean | string[];

export interface Argv {
  flags: Record<string, Value>;
  /** The flags in their main spelling, with their values. */
  words: string[];
  positionals: string[];
}

function assertTheyFit(values: Argv['flags'], flags: Interfaces.FlagInput, help: string): void {
  for (const [key, value] of Object.entries(values)) {
    const flag = flags[key];
    const rival = flag?.exclusive?.find((other) => other in values);
    if (rival !== undefined)
      throw invalidArgument(`--${key} and --${rival} are both given.`, `Give one of them. ${help}`);
    if (flag?.type === 'option' && flag.options?.includes(String(value)) === false)
      throw invalidArgument(
        `--${key} is ${quote(value)}, not one of: ${flag.options.join(', ')}.`,
        help,
      );
  }
}

/**
 * Reads flags that are declared as oclif's are. Its own parser would take a mistyped flag as the
 * value of the one before it, and takes longer to load than most operations take to run.
 */
export function readArgv(
  argv: string[],
  flags: Interfaces.FlagInput,
  command: string,
  takesPositionals: boolean,
): Argv {
  const known = spellings(flags);
  const help = `See suppa ${command} --help.`;
  const words = [...argv];
  const checked: string[] = [];
  const values: Argv['flags'] = {};
  const positionals: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (!LIKE_A_FLAG.test(word)) {
      if (!takesPositionals) throw stray(word, flags, help);
      positionals.push(...(word === '--' ? words.splice(0) : [word]));
      continue;
    }
    const [name = '', attached] = word.startsWith('--') ? word.split(/=(.*)/s) : [word];
    const found = known.get(name);
    if (!found) throw unknownFlag(name, flags, help);
    const { key, flag, isNegated } = found;
    checked.push(`--${isNegated ? 'no-' : ''}${key}`);
    if (flag.type === 'boolean') {
      if (attached !== undefined) throw invalidArgument(`${name} takes no value.`, help);
      if (words[0] !== undefined && TRUTH.test(words[0])) throw stray(words[0], flags, help);
      values[key] = !isNegated;
      continue;
    }
    const value = attached ?? words.shift();
    if (value === undefined || (attached === undefined && /^--\p{L}|^-\p{L}$/u.test(value))) {
      throw invalidArgument(
        `${name} needs a value.`,
        `A value that looks like a flag goes in --args-file.`,
      );
    }
    const given = [value];
    // What a shell makes of a wildcard.
    while (flag.multiple && words[0]?.startsWith('-') === false) given.push(...words.splice(0, 1));
    checked.push(...given);
    const earlier = values[key];
    if (Array.isArray(earlier)) earlier.push(...given);
    else if (earlier === undefined) values[key] = flag.multiple ? given : value;
    else throw invalidArgument(`--${key} is given twice.`, `Give it once. ${help}`);
  }
  assertTheyFit(values, flags, help);
  return { flags: values, words: checked, positionals };
}
