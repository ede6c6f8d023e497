import { badRequest } from '../refusal.js';
import { isObject } from '../scalars.js';
import type { Row, Table, Values } from '../store/table.js';
import type { Compare } from './collation.js';
import { compileOrder, inTurn, pageOf } from './order.js';
import type { Page } from './order.js';
import { resolveKey, resolvePath } from './path.js';
import type { Path } from './path.js';
import { compileProjection } from './projection.js';
import type { Reader } from './relations.js';
import type { Order, Projection, Query } from './request.js';

interface Group {
  /** Stands for the whole group, since only what its rows share may be asked of it. */
  sample: Row;
  rows: Row[];
}

const COUNT = '#count';
const COUNT_ALIASES = ['count', 'value'];

export function isGrouped({ fields, groupBy }: Query): boolean {
  return groupBy.length > 0 || Object.values(fields ?? {}).includes(COUNT);
}

function pathsIn(projection: Projection): string[] {
  return Object.entries(projection).flatMap(([name, wanted]) => {
    if (wanted === false) return [];
    return isObject(wanted) ? pathsIn(wanted).map((path) => `${name}.${path}`) : [name];
  });
}

/** As in SQL, grouping on the id of a relation also settles every other field of that relation. */
function assertGrouped({ groupBy }: Query, path: string): void {
  const settled = groupBy.some(
    ({ field }) => field === 'id' || `${path}.`.startsWith(`${field.replace(/\.id$/, '')}.`),
  );
  if (!settled) throw badRequest(`column "${path}" must appear in the GROUP BY clause`);
}

function compileCounter(reader: Reader, table: Table, name: string): (rows: Row[]) => number {
  if (name === 'id' || COUNT_ALIASES.includes(name)) return (rows) => rows.length;
  const { toMany, read } = resolvePath(reader, table, name);
  if (toMany) throw badRequest(`Field "${name}" cannot be counted`);
  return (rows) => rows.filter((row) => read(row) !== null).length;
}

function split(rows: Row[], [key, ...otherKeys]: Path[]): Row[][] {
  if (!key) return [rows];
  const parts = new Map<unknown, Row[]>();
  for (const row of rows) {
    const value = key.read(row);
    const part = parts.get(value);
    if (part) part.push(row);
    else parts.set(value, [row]);
  }
  return [...parts.values()].flatMap((part) => split(part, otherKeys));
}

function compileGroupOrder(
  reader: Reader,
  table: Table,
  query: Query,
  order: Order,
): Compare<Group> {
  if (query.groupBy.length > 0 && query.fields?.[order.field] === COUNT) {
    const count = compileCounter(reader, table, order.field);
    return (a, b) => (order.order === 'asc' ? 1 : -1) * (count(a.rows) - count(b.rows));
  }
  const compare = compileOrder(reader, table, order);
  assertGrouped(query, order.field);
  return (a, b) => compare(a.sample, b.sample);
}

function compileGroupProjection(
  reader: Reader,
  table: Table,
  query: Query,
): (group: Group) => Values {
  const entries = Object.entries(query.fields ?? {});
  const shared = Object.fromEntries(entries.filter(([, wanted]) => wanted !== COUNT));
  const project = compileProjection(reader, table, { id: false, ...shared });
  for (const path of pathsIn(shared)) assertGrouped(query, path);
  const counters = entries
    .filter(([, wanted]) => wanted === COUNT)
    .map(([name]) => ({
      name: reader.tenant.speaks('count-key') ? 'count' : name,
      count: compileCounter(reader, table, name),
    }));
  // Documented: a count may come as text. Here it always does.
  return ({ sample, rows }) => ({
    ...project(sample),
    ...Object.fromEntries(counters.map(({ name, count }) => [name, String(count(rows))])),
  });
}

export function compileGroups(
  reader: Reader,
  table: Table,
  query: Query,
): (rows: Row[], page: Page) => Values[] {
  const keys = query.groupBy.map(({ field }) => resolveKey(reader, table, field));
  const project = compileGroupProjection(reader, table, query);
  const compare = inTurn(
    query.orderBy.map((order) => compileGroupOrder(reader, table, query, order)),
  );
  return (matches, page) => {
    // Only a count over no rows has no sample, and it asks nothing of one.
    const groups = split(matches, keys).map((rows) => ({ sample: rows[0] ?? { id: 0 }, rows }));
    return pageOf(groups.sort(compare), compare, page).map(project);
  };
}
