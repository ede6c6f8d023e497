import { invalidArgument, unlessRefused } from '../../base/errors.js';
import { idOf, isJsonObject, textAt, type Json } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { fold, meansMe } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import { dateOf, type Calendar } from '../../base/time/calendar.js';
import {
  ENVELOPE,
  isDateOnly,
  isEnum,
  isTime,
  targetOf,
  valuesTableOf,
} from '../../platform/field-kinds.js';
import {
  allOf,
  anyOf,
  CURRENT_USER,
  isNegative,
  where,
  type Condition,
  type Filter,
} from '../../platform/filters.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { compareWithMoment } from './day-filters.js';
import { enumValues, findEnumValue } from './enum-values.js';
import { resolvePath } from './field-path.js';
import { findByTitle } from './related-records.js';
import { labelField, textsOf } from './titles.js';

type Valued = Condition & { value: Json };

function onTime(condition: Valued, field: FieldSchema, calendar: Calendar): Filter {
  const { field: path, comparator, value } = condition;
  const compare = (how: Condition['comparator'], text: Json | undefined): Filter => {
    if (typeof text !== 'string') return where(path, how, text);
    const moment = calendar.read(text, path);
    return isDateOnly(field)
      ? where(path, how, dateOf(moment))
      : compareWithMoment(path, how, moment);
  };
  if (comparator === 'like') return condition;
  if (!Array.isArray(value)) return compare(comparator, value);
  if (comparator === 'between') return allOf(compare('>=', value[0]), compare('<=', value[1]));
  if (value.length === 0) return condition;
  if (comparator === 'in') return anyOf(...value.map((text) => compare('=', text)));
  if (comparator === 'not in') return allOf(...value.map((text) => compare('!=', text)));
  return condition;
}

const EQUALITIES = ['=', '!=', 'in', 'not in'];

/** The id of the one record that a name means, as a write would read it. */
async function namedId(
  context: ReadContext,
  field: FieldSchema,
  path: string,
  typed: string,
): Promise<Json> {
  const [target, label] = [targetOf(field), await labelField(field, context.schemas)];
  if (target === undefined || label === undefined) return typed;
  const row = await findByTitle(context, target, label, typed, path);
  const names = textsOf(row[label]);
  if (!names.map(fold).includes(fold(typed))) {
    context.note(
      forPerson(
        'interpreted',
        `${path} ${quote(typed)} was read as ${quote(names[0] ?? typed)} (id ${row.id}).`,
        `${path} ${quote(typed)} прочитано як ${quote(names[0] ?? typed)} (id ${row.id}).`,
        { field: path, id: row.id },
      ),
    );
  }
  return row.id;
}

/** Spells an item as it is stored. Left as typed, `!= "Won"` would quietly keep every won deal. */
async function exactItem(
  context: ReadContext,
  field: FieldSchema,
  path: string,
  item: Json,
): Promise<Json> {
  if (targetOf(field) === 'Users' && typeof item === 'string' && meansMe(item)) return CURRENT_USER;
  if (!isEnum(field)) {
    const isName = typeof item === 'string' && item !== CURRENT_USER && idOf(item) === undefined;
    return isName ? namedId(context, field, path, item) : item;
  }
  const group = field.subType ?? field.relationTarget;
  // One may be allowed to filter by an enum whose values one may not list.
  if (!group || !(await unlessRefused(enumValues(context, group)))?.length) return item;
  const { id, value } = await findEnumValue(context, group, item, path);
  return typeof value === 'string' && !isJsonObject(item) ? value : id;
}

/** Ids and names compare with the relation's id, a pattern with its title, an enum with its value. */
async function onRelation(
  condition: Valued,
  field: FieldSchema,
  context: ReadContext,
): Promise<Filter> {
  const { field: path, comparator, value } = condition;
  const given = Array.isArray(value) ? value : [value];
  const items = EQUALITIES.includes(comparator)
    ? await Promise.all(given.map((item) => exactItem(context, field, path, item)))
    : given;
  const isName = (item: Json): boolean =>
    typeof item === 'string' &&
    item !== CURRENT_USER &&
    (isEnum(field) || comparator === 'like' || idOf(item) === undefined);
  const bare = (item: Json): Json => idOf(item) ?? (isJsonObject(item) ? item.id : item) ?? item;
  const compare = (key: string, some: Json[]): Filter =>
    where(`${path}.${key}`, comparator, Array.isArray(value) ? some : some[0]);

  const names = items.filter(isName);
  const ids = items.filter((item) => !isName(item)).map(bare);
  if (names.length === 0) return compare('id', ids);
  const label = await labelField(field, context.schemas);
  if (label !== undefined) {
    if (ids.length === 0) return compare(label, names);
    if (comparator === 'in') return anyOf(compare('id', ids), compare(label, names));
    if (comparator === 'not in') return allOf(compare('id', ids), compare(label, names));
  }
  throw invalidArgument(
    `The filter on ${path} cannot compare with ${quote(value)}.`,
    `Give ids only, or name a field of the related record, as in ${path}.${label ?? 'id'}.`,
  );
}

/** The fields along a path, also inside the envelope of custom values. None, if it leads nowhere. */
async function trailOf(
  { schemas }: ReadContext,
  entity: string,
  path: string,
): Promise<FieldSchema[]> {
  const isCustom = path.startsWith(`${ENVELOPE}.`);
  const resolved = isCustom
    ? await unlessRefused(
        resolvePath(schemas, valuesTableOf(entity), path.slice(ENVELOPE.length + 1)),
      )
    : await resolvePath(schemas, entity, path);
  return resolved && 'trail' in resolved && resolved.field ? resolved.trail : [];
}

async function spelt(filter: Condition, entity: string, context: ReadContext): Promise<Filter> {
  const { field: path, comparator, value } = filter;
  if (value === undefined) return filter;
  const [field, holder] = (await trailOf(context, entity, path)).toReversed();
  if (field && isTime(field)) return onTime({ ...filter, value }, field, context.calendar);
  if (field && targetOf(field)) return onRelation({ ...filter, value }, field, context);
  if (!field || !holder || !isEnum(holder) || !EQUALITIES.includes(comparator)) return filter;
  // Whichever part of an enum's value is named, it must be one of its values.
  if (!['id', 'value', 'title', 'name'].includes(field.name)) return filter;
  const item = (one: Json): Json =>
    field.name === 'id' ? { id: one } : (textAt(one) ?? quote(one));
  const items = Array.isArray(value) ? value.map(item) : item(value);
  return onRelation(
    { field: path.slice(0, path.lastIndexOf('.')), comparator, value: items },
    holder,
    context,
  );
}

async function prepare(filter: Filter, entity: string, context: ReadContext): Promise<Filter> {
  if ('filters' in filter)
    return { ...filter, filters: await prepareFilters(context, entity, filter.filters) };
  return { ...(await spelt(filter, entity, context)), meant: isNegative(filter) ? 'none' : 'some' };
}

/** Turns filters as people write them (days, bare ids, enum values) into exact ones, once. */
export function prepareFilters(
  context: ReadContext,
  entity: string,
  filters: Filter[] = [],
): Promise<Filter[]> {
  return Promise.all(filters.map((filter) => prepare(filter, entity, context)));
}
