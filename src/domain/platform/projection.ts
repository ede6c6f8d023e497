import * as z from 'zod';
import { invalidArgument } from '../base/errors.js';
import { MAX_NESTING } from '../base/json-text.js';
import { entriesOf, isJsonObject, type Json } from '../base/json.js';
import { quote } from '../base/text/quote.js';

/** The fields to read. Text is one of the platform's functions, such as `#expand_tree(10)`. */
export interface Projection {
  [field: string]: true | string | Projection;
}

export function mergeProjections(first: Projection, second: Projection): Projection {
  const merged = new Map(Object.entries(first));
  for (const [field, asked] of Object.entries(second)) {
    const known = merged.get(field);
    if (typeof known !== 'object') merged.set(field, asked);
    else if (typeof asked === 'object') merged.set(field, mergeProjections(known, asked));
  }
  return Object.fromEntries(merged);
}

/** `stage.name` as `{stage: {name: true}}`. */
export function projectionOfPath(path: string, leaf: Projection[string] = true): Projection {
  const [first = '', ...rest] = path.split('.', MAX_NESTING);
  return {
    [first]: rest.reduceRight<Projection[string]>((inner, field) => ({ [field]: inner }), leaf),
  };
}

export function pathsIn(projection: Projection): string[] {
  return Object.entries(projection).flatMap(([field, asked]) =>
    typeof asked === 'object' ? pathsIn(asked).map((path) => `${field}.${path}`) : field,
  );
}

function badProjection(value: Json): never {
  throw invalidArgument(
    `fields_json names the fields to read, and ${quote(value)} does not.`,
    'Write {"title": true, "stage": {"name": true}} or ["title", "stage.name"].',
  );
}

function readMember(path: string, asked: Json): Projection {
  if (asked === false) return {};
  if (asked === true) return projectionOfPath(path);
  if (typeof asked === 'string' && asked.startsWith('#expand_tree(')) return { [path]: asked };
  const inner = readProjection(asked);
  return projectionOfPath(path, Object.keys(inner).length > 0 ? inner : true);
}

const MAX_FIELDS = 1000;

export function readProjection(given: Json): Projection {
  const members = Array.isArray(given)
    ? given.map((path) => (typeof path === 'string' ? projectionOfPath(path) : badProjection(path)))
    : isJsonObject(given)
      ? entriesOf(given).map(([path, asked]) => readMember(path, asked))
      : badProjection(given);
  if (members.length <= MAX_FIELDS) return members.reduce(mergeProjections, {});
  throw invalidArgument(`fields_json names more than ${MAX_FIELDS} fields.`, 'Ask for fewer.');
}

export type ProjectionInput = string[] | { [field: string]: boolean | ProjectionInput };

export const projectionArgument = z
  .custom<ProjectionInput>()
  .transform((given) => {
    const projection = readProjection(given);
    return Object.keys(projection).length > 0 ? projection : undefined;
  })
  .optional()
  .describe('Fields to return: {"title":true,"stage":{"name":true}}');
