import { FAILSAFE_SCHEMA, loadAll, Type, types, YAMLException } from 'js-yaml';
import * as z from 'zod';
import { invalidArgument } from '../../../base/errors.js';

declare module 'js-yaml' {
  /** The package has these, and its typings lack them. */
  export const types: Record<'null' | 'bool' | 'int' | 'float' | 'merge', Type>;
  interface LoadOptions {
    maxTotalMergeKeys?: number;
  }
}

/** Five megabytes of a real schema have half as many. */
const MOST_NODES = 1_000_000;

/** A number or a truth that YAML read from other words than it would write, as 7 from `007`. */
export class Spelt {
  constructor(
    readonly value: unknown,
    private readonly source: string,
  ) {}

  /** With this, the parser takes it for a plain key. */
  readonly [Symbol.toStringTag] = 'Spelt';

  toString(): string {
    return this.source;
  }
}

const keepingSpelling = (name: string, type: Type): Type =>
  new Type(`tag:yaml.org,2002:${name}`, {
    kind: 'scalar',
    resolve: (source: string) => type.resolve(source),
    construct(source: string) {
      const value: unknown = type.construct(source);
      return String(value) === source ? value : new Spelt(value, source);
    },
  });

const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    types.null,
    ...(['bool', 'int', 'float'] as const).map((name) => keepingSpelling(name, types[name])),
    types.merge,
  ],
});

const placeOfFault = z.object({ mark: z.object({ line: z.number(), column: z.number() }) });

/** A chat or a wiki gives a file in a code fence. Empty lines take its place, so that the others keep their numbers. */
export function withoutFence(text: string): string {
  const [, opening, inside] = /^(\s*```[\w ]*)(\r?\n[^]*\n)```\s*$/.exec(text) ?? [];
  return opening === undefined ? text : opening.replace(/[^\n]/g, '') + (inside ?? '');
}

export function hintFor(text: string): string {
  if (/^ *\u00A0/m.test(text))
    return ' It is indented with non-breaking spaces, as a web page copies them.';
  if (/^\s*```/m.test(text)) return ' It has a code fence with other text around it.';
  return /^\s*(?:\/\/|\/\*)|[,{[]\s+\/\/\s/m.test(text)
    ? ' It has a // comment, and only # starts one.'
    : '';
}

/** JSON is YAML too, so one parser reads both. `mends` is the next step for a fault. */
export function readYaml(text: string, source: string, mends: string): unknown {
  let nodes = 0;
  const listener = (event: string): void => {
    if (event === 'open' && (nodes += 1) > MOST_NODES)
      throw invalidArgument(`${source} has over ${MOST_NODES} values.`, 'Split it.');
  };
  try {
    const options = { schema: SCHEMA, listener, maxTotalMergeKeys: MOST_NODES };
    const [document, second] = loadAll(text, null, options).filter((one) => one !== null);
    if (second !== undefined)
      throw invalidArgument(`${source} holds several documents.`, 'Keep one.');
    return document ?? null;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const place = placeOfFault.safeParse(error).data?.mark;
    const where = place ? `, line ${place.line + 1}, column ${place.column + 1}` : '';
    throw invalidArgument(`${source}${where}: ${error.reason}.${hintFor(text)}`, mends);
  }
}
