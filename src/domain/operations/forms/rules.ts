import { RE2JS } from 're2js';
import * as z from 'zod';
import type { Json, JsonObject } from '../../base/json.js';
import { readDecimal } from '../../base/text/numbers.js';
import { isWebAddress } from '../docs/blocks.js';

const numberIn = (text: string): number => readDecimal(text) ?? NaN;

type Test = (text: string, limit: number) => boolean;

const PLAIN = new Map<string, Test>([
  ['required', () => true],
  ['email', (text) => z.regexes.unicodeEmail.test(text)],
  ['numeric', (text) => !Number.isNaN(numberIn(text))],
  ['phone', (text) => /^\+?[\d ()-]{5,25}$/.test(text)],
  ['url', (text) => isWebAddress(text)],
  ['isOnlyPositive', (text) => numberIn(text) >= 0],
]);

const LIMITED = new Map<string, Test>([
  ['minLength', (text, limit) => Array.from(text).length >= limit],
  ['maxLength', (text, limit) => Array.from(text).length <= limit],
  ['min', (text, limit) => numberIn(text) >= limit],
  ['max', (text, limit) => numberIn(text) <= limit],
  ['decimalPlaces', (text, limit) => (text.split('.')[1] ?? '').length <= limit],
]);

const REGEX_RULE = /^regex:\/(.+)\/([a-z]*)$/s;

/** A pattern may hold bars of its own, so it runs to its last slash. */
const RULE_IN_TEXT = /regex:.*\/[a-z]*(?=\||$)|regex:.*|[^|]+/gs;

/** `rules` is a list, or one text with bars between the rules. */
export function rulesOf({ rules }: JsonObject): Json[] {
  return typeof rules === 'string' ? (rules.match(RULE_IN_TEXT) ?? []) : [rules ?? []].flat();
}

export function isWellFormed(rule: Json): boolean {
  if (typeof rule !== 'string') return false;
  const [, source, flags] = REGEX_RULE.exec(rule) ?? [];
  try {
    if (source !== undefined) return Boolean(new RegExp(source, flags));
  } catch {
    return false;
  }
  const [name = '', limit = ''] = rule.split(/:(.*)/s);
  return PLAIN.has(rule) || (LIMITED.has(name) && !Number.isNaN(numberIn(limit)));
}

/** Whether a value that is not empty obeys a rule. Nothing, if the rule cannot be checked here. */
export function obeys(rule: string, text: string): boolean | undefined {
  if (!isWellFormed(rule)) return undefined;
  const [, source, flags = ''] = REGEX_RULE.exec(rule) ?? [];
  const [name = '', limit = ''] = rule.split(/:(.*)/s);
  if (source === undefined) return (PLAIN.get(name) ?? LIMITED.get(name))?.(text, numberIn(limit));
  try {
    // The pattern is a stranger's, and this engine cannot be made to backtrack for ever.
    return RE2JS.compile(source, flags.includes('i') ? RE2JS.CASE_INSENSITIVE : 0)
      .matcher(text)
      .find();
  } catch {
    return undefined;
  }
}
