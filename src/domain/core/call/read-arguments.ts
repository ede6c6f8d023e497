import { invalidArgument, type SuppaError } from '../../base/errors.js';
import { assertJson, listInText, parseJsonText } from '../../base/json-text.js';
import type { Json, JsonObject } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { isUnsafeNumber, readDecimal } from '../../base/text/numbers.js';
import { quote } from '../../base/text/quote.js';
import type { ArgumentSpec, Scalar } from './argument-specs.js';

const EXPECTED: Record<Scalar, string> = {
  string: 'text',
  integer: 'a whole number in plain digits',
  number: 'a plain decimal number',
  boolean: 'true or false',
};

/** The value as this type, where that takes no guess. */
function asScalar(value: Json, type: Scalar): Json | undefined {
  if (type === 'string') {
    return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
  }
  if (type === 'boolean') {
    return [true, false].find((truth) => value === truth || value === String(truth));
  }
  const number = typeof value === 'string' ? readDecimal(value) : value;
  if (typeof number !== 'number' || isUnsafeNumber(number)) return undefined;
  return type === 'number' || Number.isInteger(number) ? number : undefined;
}

function readScalar(value: Json, { name, type, options }: ArgumentSpec): Json {
  const read = asScalar(value, type);
  if (read === undefined) {
    throw invalidArgument(
      `${name} must be ${EXPECTED[type]}, but it is ${quote(value)}.`,
      `Correct ${name} and call again.`,
    );
  }
  return options?.find((option) => typeof read === 'string' && fold(read) === fold(option)) ?? read;
}

function readList(given: Json, spec: ArgumentSpec): Json[] {
  const [lone, ...more] = [given].flat();
  const value =
    (typeof lone === 'string' && more.length === 0 ? listInText(lone, spec.name) : undefined) ??
    given;
  const items = typeof value === 'string' && !spec.repeatable ? value.split(',') : [value].flat();
  return items
    .map((item) => (typeof item === 'string' ? item.trim() : item))
    .filter((item) => item !== '')
    .map((item) => readScalar(item, spec));
}

function givenFor({ name, aliases }: ArgumentSpec, given: Record<string, unknown>): unknown {
  const [used = name, other] = [name, ...aliases].filter((one) => (given[one] ?? '') !== '');
  if (other === undefined) return given[used];
  throw invalidArgument(
    `${used} and ${other} are one argument, and both are given.`,
    `Give only ${name}.`,
  );
}

/** `undefined` means unset. */
function readArgument(given: unknown, spec: ArgumentSpec): Json | undefined {
  if (given == null || given === '') return undefined;
  const isJsonText = spec.form === 'json' && typeof given === 'string';
  const value = isJsonText ? parseJsonText(given, spec.name) : given;
  assertJson(value, spec.name);
  if (spec.form === 'json') return value ?? undefined;
  if (spec.takesJson && typeof value === 'object') return JSON.stringify(value);
  return spec.form === 'list' ? readList(value, spec) : readScalar(value, spec);
}

function unknownArgument(name: string, names: string[]): SuppaError {
  if (name === 'tenant') {
    return invalidArgument(
      'Only a read takes the argument "tenant".',
      'Switch with use_tenant, then call again without it.',
    );
  }
  return invalidArgument(
    `There is no argument ${quote(name)}.${nearestHint(name, names)}`,
    names.length > 0 ? `The arguments are: ${names.join(', ')}.` : 'Call it with no arguments.',
  );
}

/**
 * Hosts and shells change the types of values on the way, so the schema guides a lenient read.
 * It converts only what has one meaning, and refuses the rest.
 */
export function readArguments(given: Record<string, unknown>, specs: ArgumentSpec[]): JsonObject {
  const names = specs.map((spec) => spec.name);
  const accepted = [...names, ...specs.flatMap((spec) => spec.aliases)];
  const stranger = Object.keys(given).find((name) => !accepted.includes(name));
  if (stranger !== undefined) throw unknownArgument(stranger, names);

  const read: JsonObject = {};
  for (const spec of specs) {
    const value = readArgument(givenFor(spec, given), spec);
    if (value !== undefined) read[spec.name] = value;
    else if (spec.required) {
      throw invalidArgument(`${spec.name} is required.`, `Give ${spec.name} and call again.`);
    }
  }
  return read;
}
