import type { Json } from '../../base/json.js';
import { isEnum, isTime, targetOf } from '../../platform/field-kinds.js';
import { CURRENT_USER, type Condition, type Filter } from '../../platform/filters.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { Selection } from '../call/plan.js';
import type { Labels } from './labels.js';
import type { Values } from './values.js';
import type { Words } from './words.js';

const MOST_VALUES = 20;

interface Parts {
  labels: Labels;
  values: Values;
  words: Words;
}

/** The labels along a path. `owner.id` and `status.value` stand for the relation itself. */
export async function follow(
  labels: Labels,
  entity: string,
  path: string,
): Promise<{ label: string; field: FieldSchema | undefined }> {
  const names = path.split('.');
  const said: string[] = [];
  let field: FieldSchema | undefined;
  for (const [at, name] of names.entries()) {
    const isKey = field && (name === 'id' || (name === 'value' && isEnum(field)));
    if (isKey && at === names.length - 1) break;
    const fields = await labels.fields(at === 0 ? entity : field && targetOf(field));
    field = fields.find((one) => one.name === name);
    said.push(labels.ofField(name, field));
  }
  return { label: said.join(' › '), field };
}

async function valueWords(
  { values, words }: Parts,
  given: Json[],
  field: FieldSchema | undefined,
): Promise<string[]> {
  const others = given.filter((one) => one !== CURRENT_USER);
  const members = await values.members(others.slice(0, MOST_VALUES), field);
  const isText = field?.type === 'text' || field?.type === 'multi-language';
  return [
    ...(others.length < given.length ? [words.me] : []),
    ...members.map(({ text }) => (isText ? `“${text}”` : text)),
    ...(others.length > MOST_VALUES ? [`… (+${others.length - MOST_VALUES})`] : []),
  ];
}

async function conditionWords(parts: Parts, entity: string, condition: Condition): Promise<string> {
  const { comparator, value } = condition;
  const { words } = parts;
  const { label, field } = await follow(parts.labels, entity, condition.field);
  if (value === undefined) return `${label} ${words.comparators[comparator]}`;
  const inner = comparator === 'like' && typeof value === 'string' && /^%([^%_\\]+)%$/.exec(value);
  if (inner) return `${label} ${words.contains} “${inner[1] ?? ''}”`;
  const how =
    (field && isTime(field) ? words.timeComparators[comparator] : undefined) ??
    words.comparators[comparator];
  const said = await valueWords(parts, [value].flat(), field);
  return `${label} ${how} ${said.join(comparator === 'between' ? ` ${words.and} ` : ', ')}`;
}

async function filterWords(parts: Parts, entity: string, filter: Filter): Promise<string> {
  if (!('filters' in filter)) return conditionWords(parts, entity, filter);
  const members = await Promise.all(filter.filters.map((one) => filterWords(parts, entity, one)));
  const joined = members.join(` ${parts.words[filter.operator]} `);
  return members.length > 1 ? `(${joined})` : joined;
}

/** "Where Stage is Won and Amount is more than 1000", or nothing if there is no filter. */
export async function selectionWords(
  parts: Parts,
  entity: string,
  { filters, text }: Selection,
): Promise<string[]> {
  const { words } = parts;
  const conditions = [
    ...(await Promise.all(filters.map((filter) => filterWords(parts, entity, filter)))),
    ...(text === undefined ? [] : [words.mentioning(`“${text}”`)]),
  ];
  return conditions.length === 0 ? [] : [words.where(conditions.join(` ${words.and} `))];
}
