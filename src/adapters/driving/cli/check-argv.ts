import type { Interfaces } from '@oclif/core';
import { invalidArgument, type SuppaError } from '../../../domain/base/errors.js';
import { nearest } from '../../../domain/base/text/nearest.js';
import { quote } from '../../../domain/base/text/quote.js';

type Flag = Interfaces.FlagInput[string];

/** Every spelling of every flag, with the one that the parser knows best. */
function spellings(flags: Interfaces.FlagInput): Map<string, { canonical: string; flag: Flag }> {
  const entries = Object.entries(flags).flatMap(([name, flag]) => {
    const names = [name, ...(flag.aliases ?? [])];
    const negations = flag.type === 'boolean' && flag.allowNo ? names : [];
    return [
      ...names.map((alias) => [`--${alias}`, { canonical: `--${name}`, flag }] as const),
      ...negations.map((alias) => [`--no-${alias}`, { canonical: `--no-${name}`, flag }] as const),
      ...(flag.char ? [[`-${flag.char}`, { canonical: `--${name}`, flag }] as const] : []),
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

export interface CheckedArgv {
  /** The flags in their main spelling, with their values. */
  words: string[];
  positionals: string[];
}

/**
 * Refuses what oclif would let pass or explain poorly, above all a mistyped flag taken as the
 * value of the one before it.
 */
export function checkArgv(
  argv: string[],
  flags: Interfaces.FlagInput,
  command: string,
  takesPositionals: boolean,
): CheckedArgv {
  const known = spellings(flags);
  const help = `See suppa ${command} --help.`;
  const words = [...argv];
  const checked: string[] = [];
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
    checked.push(found.canonical);
    if (found.flag.type === 'boolean') {
      if (attached !== undefined) throw invalidArgument(`${name} takes no value.`, help);
      if (words[0] !== undefined && TRUTH.test(words[0])) throw stray(words[0], flags, help);
      continue;
    }
    const value = attached ?? words.shift();
    if (value === undefined || (attached === undefined && /^--\p{L}|^-\p{L}$/u.test(value))) {
      throw invalidArgument(
        `${name} needs a value.`,
        `A value that looks like a flag goes in --args-file.`,
      );
    }
    checked.push(value);
    // What a shell makes of a wildcard.
    while (found.flag.multiple && words[0]?.startsWith('-') === false)
      checked.push(...words.splice(0, 1));
  }
  return { words: checked, positionals };
}
