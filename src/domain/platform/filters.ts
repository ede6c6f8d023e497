import * as z from 'zod';
import { invalidArgument, type SuppaError } from '../base/errors.js';
import { isJsonObject, type Json, type JsonObject } from '../base/json.js';
import { fold } from '../base/text/names.js';
import { nearestHint } from '../base/text/nearest.js';
import { clip, quote } from '../base/text/quote.js';

const WITH_VALUE = ['=', '!=', '<', '<=', '>', '>=', 'like', 'in', 'not in', 'between'] as const;
const WITHOUT_VALUE = ['is null', 'is not null', 'empty', 'not empty'] as const;
const COMPARATORS = [...WITH_VALUE, ...WITHOUT_VALUE];
export type Comparator = (typeof COMPARATORS)[number];

/** As a value, the caller's id. */
export const CURRENT_USER = '$current-user';
const MAX_CONDITIONS = 200;

/**
 * Marks what a person asked about one path, which may have many values or none: that `some` value
 * passes, or that `none` passes the opposite test. The mark is never sent.
 */
type Meant = { meant?: 'some' | 'none' };

export type Condition = Meant & { field: string; comparator: Comparator; value?: Json };
export type FilterGroup = Meant & { operator: 'and' | 'or'; filters: Filter[] };
export type Filter = Condition | FilterGroup;

export function where(field: string, comparator: Comparator, value?: Json): Condition {
  return value === undefined ? { field, comparator } : { field, comparator, value };
}

export const allOf = (...filters: Filter[]): Filter => ({ operator: 'and', filters });
export const anyOf = (...filters: Filter[]): Filter => ({ operator: 'or', filters });

export function conditionsIn(filters: Filter[]): Condition[] {
  return filters.flatMap((filter) => ('filters' in filter ? conditionsIn(filter.filters) : filter));
}

export const NO_ROW = where('id', '<', 0);

/** The same filter with other conditions, and with no mark. */
export function mapConditions(filter: Filter, map: (condition: Condition) => Condition): Filter {
  if (!('filters' in filter)) return map(where(filter.field, filter.comparator, filter.value));
  return {
    operator: filter.operator,
    filters: filter.filters.map((one) => mapConditions(one, map)),
  };
}

/** The filters that must all hold, out of any groups that only say so. */
export function requiredIn(filters: Filter[]): Filter[] {
  return filters.flatMap((filter) =>
    'filters' in filter && filter.operator === 'and' && !filter.meant
      ? requiredIn(filter.filters)
      : filter,
  );
}

const OPPOSITES: Partial<Record<Comparator, Comparator>> = {
  '!=': '=',
  'not in': 'in',
  'is null': 'is not null',
  empty: 'not empty',
};

/** Whether it asks that something is not so, which also holds where there is no value. */
export const isNegative = ({ comparator }: Condition): boolean => comparator in OPPOSITES;

/** What a negative filter denies. `<` and `>=` stand in one for the two sides of a day. */
export function denied(filter: Filter): Filter {
  if ('filters' in filter)
    return (filter.operator === 'and' ? anyOf : allOf)(...filter.filters.map(denied));
  const { field, comparator, value } = filter;
  return where(field, OPPOSITES[comparator] ?? (comparator === '<' ? '>=' : '<'), value);
}

export function describeFilter(filter: Filter): string {
  if ('filters' in filter) {
    return clip(`(${filter.filters.map(describeFilter).join(` ${filter.operator} `)})`, 200);
  }
  const { field, comparator, value } = filter;
  return value === undefined ? `${field} ${comparator}` : `${field} ${comparator} ${quote(value)}`;
}

function badFilter(place: string, fault: string): SuppaError {
  return invalidArgument(
    `${place} ${fault}`,
    'A filter is {"field", "comparator", "value"}; a group is {"operator": "and" or "or", "filters": […]}.',
  );
}

/** A misspelt key must not pass: `{"op": ">"}` would quietly compare with `=`. */
function checkKeys(node: JsonObject, known: string[], place: string): void {
  // The platform's own filters carry `id` and `disabled`, and users paste them.
  const stranger = Object.keys(node).find((key) => ![...known, 'id', 'disabled'].includes(key));
  if (stranger === undefined) return;
  throw badFilter(place, `has the unknown key ${quote(stranger)}. It takes ${known.join(', ')}.`);
}

function readComparator(given: Json, place: string): Comparator {
  const typed = typeof given === 'string' ? fold(given) : '';
  const spelling = typed === '==' ? '=' : typed === '<>' ? '!=' : typed;
  const comparator = COMPARATORS.find((known) => known === spelling);
  if (comparator) return comparator;
  // By spelling alone, the nearest to "contains" would be "not in".
  const hint = /contain|starts|ends|includes|match/.test(typed)
    ? ' Use "like", with % for any text.'
    : nearestHint(typed, COMPARATORS);
  throw invalidArgument(
    `${place} has the unknown comparator ${quote(given)}.${hint}`,
    `Use one of: ${COMPARATORS.join(', ')}.`,
  );
}

/** In SQL a null in the list matches no row for `in`, and removes every row for `not in`. */
function readList(field: string, comparator: 'in' | 'not in', items: Json[]): Filter {
  const values = items.filter((item) => item !== null);
  const listed = where(field, comparator, values);
  if (values.length === items.length) return listed;
  const onNull = where(field, comparator === 'in' ? 'is null' : 'is not null');
  if (values.length === 0) return onNull;
  return comparator === 'in' ? anyOf(listed, onNull) : allOf(listed, onNull);
}

function readCondition(node: JsonObject, place: string): Filter {
  checkKeys(node, ['field', 'comparator', 'value'], place);
  const { field, value } = node;
  if (typeof field !== 'string' || field === '') throw badFilter(place, 'names no field.');
  const comparator = readComparator(node.comparator ?? '=', place);
  if (WITHOUT_VALUE.some((known) => known === comparator)) return where(field, comparator);
  if (value === undefined) throw badFilter(place, 'has no value.');
  if (value === null && comparator === '=') return where(field, 'is null');
  if (value === null && comparator === '!=') return where(field, 'is not null');
  if (comparator === 'in' || comparator === 'not in') {
    return readList(field, comparator, Array.isArray(value) ? value : [value]);
  }
  if (comparator === 'between' && !(Array.isArray(value) && value.length === 2)) {
    throw badFilter(place, 'needs two values for "between".');
  }
  return where(field, comparator, value);
}

function readGroup(node: JsonObject, place: string): Filter[] {
  checkKeys(node, ['operator', 'filters'], place);
  const given = node.operator ?? 'and';
  const operator = typeof given === 'string' ? fold(given) : given;
  if (operator !== 'and' && operator !== 'or') {
    throw badFilter(place, `has the unknown operator ${quote(given)}.`);
  }
  if (!Array.isArray(node.filters)) throw badFilter(place, 'needs an array in "filters".');
  const members = node.filters.map((member, at) => readNode(member, `${place}.filters[${at}]`));
  if (operator === 'and') return members.flat();
  const choices = members.flatMap((member) => (member.length > 1 ? allOf(...member) : member));
  return choices.length > 0 ? [anyOf(...choices)] : [];
}

/** Gives filters that must all hold. */
function readNode(node: Json, place: string): Filter[] {
  if (Array.isArray(node)) return node.flatMap((member, at) => readNode(member, `${place}[${at}]`));
  if (!isJsonObject(node)) throw badFilter(place, `is ${quote(node)}, not a filter.`);
  if (node.disabled === true || Object.keys(node).length === 0) return [];
  return 'filters' in node ? readGroup(node, place) : [readCondition(node, place)];
}

export function readFilters(given: Json): Filter[] {
  const filters = readNode(given, 'filters_json');
  if (conditionsIn(filters).length <= MAX_CONDITIONS) return filters;
  throw invalidArgument(
    `filters_json has more than ${MAX_CONDITIONS} conditions.`,
    'Compare with a list of values by "in".',
  );
}

export type FilterInput =
  | { field: string; comparator?: Comparator; value?: Json }
  | { operator?: 'and' | 'or'; filters: FilterInput[] };

const FILTERS_HELP =
  'All must hold: [{"field":"stage.name","comparator":"=","value":"Done"}]. Nest with ' +
  '{"operator":"or","filters":[…]}. Comparators: = != < <= > >= like in "not in" between ' +
  '"is null" "is not null"';

const filterInput = z.custom<FilterInput | FilterInput[]>();

/** Not yet read, for an operation that joins them in its own way. */
export const givenFilters = filterInput.optional().describe(FILTERS_HELP);

export const filtersArgument = filterInput.transform(readFilters).optional().describe(FILTERS_HELP);
