import { invalidArgument } from '../../../domain/base/errors.js';
import { isJsonObject, type JsonObject } from '../../../domain/base/json.js';
import { quote } from '../../../domain/base/text/quote.js';
import type { ArgumentSpec } from '../../../domain/core/call/argument-specs.js';
import { readArguments } from '../../../domain/core/call/read-arguments.js';
import { textsOf } from '../../../domain/core/read/titles.js';
import { operationOf } from './listed-tool.js';

export const textArgument = (name: string): ArgumentSpec => ({
  name,
  aliases: [],
  form: 'scalar',
  repeatable: false,
  type: 'string',
  required: false,
  description: undefined,
  options: undefined,
  default: undefined,
});

/** The usual slip is a tool's own argument, such as `confirm`, put beside `arguments_json`. */
function assertNoneBeside(given: Record<string, unknown>, specs: ArgumentSpec[]): void {
  const stranger = Object.keys(given).find((key) => !specs.some(({ name }) => name === key));
  if (stranger !== undefined)
    throw invalidArgument(
      `There is no argument ${quote(stranger)}, only tool and arguments_json.`,
      "Put all of the tool's own arguments inside arguments_json.",
    );
}

/** The call that `suppa_read` or `suppa_write` stands for. */
export function innerCall(given: Record<string, unknown>): { name: string; args: JsonObject } {
  const specs: ArgumentSpec[] = [
    { ...textArgument('tool'), required: true },
    { ...textArgument('arguments_json'), form: 'json' },
  ];
  assertNoneBeside(given, specs);
  const { tool, arguments_json: args = {} } = readArguments(given, specs);
  if (isJsonObject(args)) return { name: operationOf(textsOf(tool)[0] ?? ''), args };
  throw invalidArgument(
    `arguments_json is ${quote(args)}, not an object.`,
    'Write {"argument": value}.',
  );
}
