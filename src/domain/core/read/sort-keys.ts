import { unlessRefused } from '../../base/errors.js';
import { isDateOnly, isNumber, isTime } from '../../platform/field-kinds.js';
import { allOf, anyOf, where, type Filter } from '../../platform/filters.js';
import type { Order } from '../../platform/order.js';
import type { Schemas } from '../schemas/schemas.js';

export type KeyValue = string | number | boolean;

/** A field of an order, with the filters that say where in that order to go on. */
export interface SortKey extends Order {
  at(value: KeyValue): Filter;
  /** The rows with this value, and those that follow them. */
  from(value: KeyValue): Filter;
  past(value: KeyValue): Filter;
}

function plainKey({ field, order }: Order): SortKey {
  return {
    field,
    order,
    at: (value) => where(field, '=', value),
    from: (value) => where(field, order === 'asc' ? '>=' : '<=', value),
    past: (value) => where(field, order === 'asc' ? '>' : '<', value),
  };
}

/** A database keeps microseconds that a reply leaves out, so a time stands for its whole millisecond. */
function timeKey({ field, order }: Order): SortKey {
  const end = (value: KeyValue): string => new Date(Date.parse(String(value)) + 1).toISOString();
  return {
    field,
    order,
    at: (value) => allOf(where(field, '>=', value), where(field, '<', end(value))),
    from: (value) => (order === 'asc' ? where(field, '>=', value) : where(field, '<', end(value))),
    past: (value) => (order === 'asc' ? where(field, '>=', end(value)) : where(field, '<', value)),
  };
}

/** No source compares flags by size. */
function flagKey({ field, order }: Order): SortKey {
  const at = (value: KeyValue): Filter => where(field, '=', value);
  const last = order === 'asc';
  return {
    field,
    order,
    at,
    from: (value) => (value === last ? at(last) : anyOf(at(true), at(false))),
    past: (value) => (value === last ? where('id', '<', 0) : at(last)),
  };
}

async function sortKey(schemas: Schemas, entity: string, by: Order): Promise<SortKey | undefined> {
  if (by.field === 'id') return plainKey(by);
  if (by.field === 'createdAt' || by.field === 'updatedAt') return timeKey(by);
  const schema = await unlessRefused(schemas.of(entity));
  const field = schema?.fields.find(({ name }) => name === by.field);
  if (!field || field.isList || field.isEncrypted) return undefined;
  if (field.type === 'boolean') return flagKey(by);
  if (isNumber(field) || isDateOnly(field) || field.type === 'text') return plainKey(by);
  return isTime(field) ? timeKey(by) : undefined;
}

/** Nothing, unless every key is a plain field: how a tenant sorts a relation or a translated text is unknown. */
export async function sortKeys(
  schemas: Schemas,
  entity: string,
  order: Order[],
): Promise<SortKey[] | undefined> {
  const keys = await Promise.all(order.map((by) => sortKey(schemas, entity, by)));
  return keys.every((key) => key !== undefined) ? keys : undefined;
}
