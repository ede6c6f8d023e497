import { invalidArgument } from '../../../domain/base/errors.js';
import { entriesOf, omitKeys, type Json } from '../../../domain/base/json.js';
import { quote } from '../../../domain/base/text/quote.js';
import { argumentSpecs, type ArgumentSpec } from '../../../domain/core/call/argument-specs.js';
import type { Operation } from '../../../domain/core/call/define-operation.js';
import { asFlags, asWord, hyphenated } from './flags.js';

/** The arguments that need no flag, in their order. A list at the end takes all that is left. */
export function positionalsOf(operation: Operation): ArgumentSpec[] {
  const specs = argumentSpecs(operation);
  const named = (name: string): ArgumentSpec[] => specs.filter((spec) => spec.name === name);
  const wanted = operation.positional?.flatMap(named) ?? [
    ...specs.filter(({ required }) => required),
    ...named('search').filter(({ required }) => !required),
  ];
  return wanted.filter(({ form, type }) => form !== 'json' && type !== 'boolean');
}

/** What follows the command's name in its usage line. */
export function slotsOf(operation: Operation): string {
  const slots = positionalsOf(operation).map(({ name, required, form }, at, all) => {
    const slot = `<${hyphenated(name)}>${form === 'list' && at === all.length - 1 ? '...' : ''}`;
    return required || all.slice(at).some((later) => later.required) ? slot : `[${slot}]`;
  });
  return [...slots, '[flags]'].join(' ');
}

export const usageOf = (operation: Operation): string =>
  `${hyphenated(operation.name)} ${slotsOf(operation)}`;

export type Placed = { spec: ArgumentSpec; value: string | string[] };

/** Gives each word to its argument. */
export function placeWords(operation: Operation, words: string[]): Placed[] {
  const specs = positionalsOf(operation);
  const extra = specs.at(-1)?.form === 'list' ? undefined : words[specs.length];
  if (extra !== undefined) {
    throw invalidArgument(
      `${quote(extra)} is one value too many.`,
      `The usage is: suppa ${usageOf(operation)}. Quote a value that has spaces.`,
    );
  }
  return specs.slice(0, words.length).map((spec, at) => {
    const word = words[at] ?? '';
    // An unset shell variable, which would otherwise widen a search or leave a text unchanged.
    if (word === '')
      throw invalidArgument(`<${hyphenated(spec.name)}> is empty.`, 'Give it, or leave it out.');
    if (word === '-' && spec.isLongText) {
      throw invalidArgument(
        `"-" is no text for ${spec.name}.`,
        `To read it from stdin, write --${hyphenated(spec.name)}-file -.`,
      );
    }
    if (spec.form !== 'list' || at < specs.length - 1) return { spec, value: word };
    return { spec, value: spec.repeatable ? words.slice(at) : words.slice(at).join(',') };
  });
}

const isPlainWord = (value: Json | undefined): boolean =>
  typeof value === 'number' || (typeof value === 'string' && !/^-+\p{L}/u.test(value));

/** The operation's example, as a POSIX shell takes it. */
export function exampleOf(operation: Operation): string {
  const required = argumentSpecs(operation).filter((spec) => spec.required);
  const args =
    operation.example ?? Object.fromEntries(required.map(({ name }) => [name, name.toUpperCase()]));
  const names = positionalsOf(operation).map(({ name }) => name);
  const bare = names.filter((_name, at) =>
    names.slice(0, at + 1).every((name) => isPlainWord(args[name])),
  );
  const words = entriesOf(Object.fromEntries(bare.map((name) => [name, args[name]])));
  return [
    'suppa',
    hyphenated(operation.name),
    ...words.map(([, value]) => asWord(value)),
    ...asFlags(omitKeys(args, bare)),
  ].join(' ');
}
