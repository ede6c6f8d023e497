import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { invalidArgument, type SuppaError } from './errors.js';
import type { Json } from './json.js';
import { isUnsafeNumber } from './text/numbers.js';

export const MAX_ARGUMENT_CHARS = 5_000_000;
export const MAX_NESTING = 40;

function tooLong(what: string): SuppaError {
  return invalidArgument(
    `${what} is longer than the limit of ${MAX_ARGUMENT_CHARS} characters.`,
    'Send it in several calls.',
  );
}

function tooDeep(what: string): SuppaError {
  return invalidArgument(`${what} nests deeper than ${MAX_NESTING} levels.`, 'Flatten it.');
}

/** `JSON.parse` does not always say where the text breaks. */
function brokenJson(text: string, what: string): SuppaError {
  const errors: ParseError[] = [];
  try {
    parse(text, errors, { disallowComments: true });
  } catch {
    return tooDeep(what);
  }
  const { offset = 0, error } = errors[0] ?? {};
  const cause = error === undefined ? '' : ` (${printParseErrorCode(error)})`;
  return invalidArgument(
    `${what} is not valid JSON at position ${offset}${cause}, near ${JSON.stringify(text.slice(Math.max(0, offset - 10), offset + 20))}.`,
    'JSON needs double quotes and no trailing comma. In a shell that rewrites quotes, use --args-file.',
  );
}

/** Each takes some 60 bytes for its two characters. */
const MOST_PARTS = 500_000;

function hasTooManyParts(text: string): boolean {
  if (text.length < MOST_PARTS) return false;
  let [parts, isInText] = [0, false];
  for (let at = 0; at < text.length && parts <= MOST_PARTS; at += 1) {
    const sign = text[at];
    if (sign === '\\') at += 1;
    else if (sign === '"') isInText = !isInText;
    else if (!isInText && (sign === '{' || sign === '[')) parts += 1;
  }
  return parts > MOST_PARTS;
}

export function parseJsonText(text: string, what: string, longest = MAX_ARGUMENT_CHARS): unknown {
  if (text.length > longest) throw tooLong(what);
  if (hasTooManyParts(text))
    throw invalidArgument(`${what} has over ${MOST_PARTS} objects and lists.`, 'Split it.');
  try {
    return JSON.parse(text);
  } catch {
    throw brokenJson(text, what);
  }
}

/** The list that a text spells in JSON, if it opens as one. `[draft] notes.txt` and `[1] a` do not. */
export function listInText(text: string, what: string): Json | undefined {
  if (!/^\s*\[\s*(?:["'{]|[\d\s,]*\]\s*$)/.test(text)) return undefined;
  const list = parseJsonText(text, what);
  assertJson(list, what);
  return list;
}

const isPlain = (value: object): boolean =>
  Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]';

/** Refuses what JSON cannot carry unchanged, and what is too deep or too big to handle safely. */
export function assertJson(root: unknown, what: string): asserts root is Json {
  let size = 0;
  const visit = (value: unknown, depth: number): void => {
    size += typeof value === 'string' ? value.length : 1;
    if (size > MAX_ARGUMENT_CHARS) throw tooLong(what);
    if (depth > MAX_NESTING) throw tooDeep(what);
    if (value == null || typeof value === 'string' || typeof value === 'boolean') return;
    if (typeof value === 'number') {
      if (!isUnsafeNumber(value)) return;
      throw invalidArgument(
        `${what} holds a number too large to keep all its digits (about ${value}).`,
        'Write it in quotes, as text.',
      );
    }
    if (typeof value !== 'object' || !isPlain(value)) {
      throw invalidArgument(`${what} holds a value that is not JSON.`, 'Write dates as ISO text.');
    }
    for (const inner of Object.values(value)) visit(inner, depth + 1);
  };
  visit(root, 0);
}
