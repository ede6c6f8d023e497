import { textAt } from '../../../base/json.js';
import type { PropertyType } from '../../../ports/source-reader.js';
import { columnTypeOf, type CodeField, type CodeModel } from '../code-model.js';
import { literalIn } from '../expressions.js';
import { atField, errorRule } from './rule.js';

/** A driver gives a decimal as text, and a time may be kept as ISO text. Other column types take any. */
const TYPESCRIPT_TYPES = new Map<string | undefined, PropertyType['plain'][]>([
  ['text', ['string']],
  ['uuid', ['string']],
  ['integer', ['number']],
  ['serial', ['number']],
  ['numeric', ['number', 'string']],
  ['boolean', ['boolean']],
  ['timestamp', ['Date', 'string']],
  ['multi-language', ['string']],
]);

const isList = ({ options }: CodeField): boolean => options.has('isArray') || options.has('array');

function isMistyped(field: CodeField): boolean {
  const [fitting, { type }] = [TYPESCRIPT_TYPES.get(columnTypeOf(field)), field];
  if (!fitting || !type?.plain) return false;
  return !fitting.includes(type.plain) || (type.isArray && !isList(field));
}

/** The constants that Postgres takes for a column, with their quotes if they have any. */
const CONSTANTS = new Map<string | undefined, (sql: string) => boolean>([
  ['integer', (sql) => /^'?[-+]?\d+'?$/.test(sql)],
  ['numeric', (sql) => /^'?[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?'?$/i.test(sql)],
  ['boolean', (sql) => /^(true|false|'(t|true|f|false|y|yes|n|no|on|off|1|0)')$/i.test(sql)],
  ['timestamp', (sql) => NOW.test(sql) || /^'(.*\d.*|now|today|epoch|-?infinity)'$/i.test(sql)],
  ['uuid', (sql) => /^'\{?(-?[\da-f]{4}){8}\}?'$/i.test(sql)],
  ['json', (sql) => sql.startsWith("'") && isJson(unquoted(sql))],
]);

const NOW = /^(now\(\)|current_(date|timestamp))$/i;
const CONSTANT = /^('([^']|'')*'|[-+]?[\d.]+(e[-+]?\d+)?|true|false)$/i;

const unquoted = (sql: string): string => sql.replace(/^'(.*)'$/s, '$1').replaceAll("''", "'");

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Only a constant is judged: the type of any other expression is the database's to tell. */
function hasUnfitDefault(model: CodeModel, field: CodeField): boolean {
  const sql = textAt(literalIn(field.options.get('default')))?.trim();
  if (sql === undefined || isList(field)) return false;
  if (field.decorator.name === 'Enum')
    return model.enumValuesOf(field)?.map(String).includes(unquoted(sql)) === false;
  if (!CONSTANT.test(sql) && !NOW.test(sql)) return false;
  const longest = literalIn(field.options.get('maxLength'));
  if (typeof longest === 'number' && Array.from(unquoted(sql)).length > longest) return true;
  return CONSTANTS.get(columnTypeOf(field))?.(sql) === false;
}

export const COLUMN_RULES = [
  errorRule(
    'E125',
    'A default does not fit its column',
    "Give a value of the column's type.",
    (model) =>
      model
        .decoratedAs('Column', 'Enum')
        .filter((field) => hasUnfitDefault(model, field))
        .map(atField),
  ),
  errorRule(
    'E126',
    'A TypeScript type does not fit its column',
    'Change the one that is wrong.',
    (model) => model.decoratedAs('Column').filter(isMistyped).map(atField),
  ),
];
