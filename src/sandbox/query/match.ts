import { isToMany } from '../schema/model.js';
import type { Row, Table } from '../store/table.js';
import { firstIndex } from './binary-search.js';
import { compileConditions } from './conditions.js';
import type { RowTest } from './conditions.js';
import { compileFullText } from './full-text.js';
import { readOperand, readOperands } from './operand.js';
import type { Reader } from './relations.js';
import { relationOf } from './relations.js';
import type { DeletedScope, Filter, Query } from './request.js';

export type Selection = Pick<Query, 'conditions' | 'deletedScope'> & { searchValue?: string };

/** Finds the matching rows in id order, and stops at `limit`. */
export type Matcher = (scan?: { limit?: number; descending?: boolean }) => Row[];

const SCOPES: Record<DeletedScope, RowTest> = {
  active: (row) => row.deletedAt === null,
  deleted: (row) => row.deletedAt !== null,
  all: () => true,
};

function listedRows(reader: Reader, table: Table, idFilters: Filter[]): Row[] | undefined {
  const filter = idFilters.find(({ comparator }) => comparator === '=' || comparator === 'in');
  if (!filter) return undefined;
  const listed = filter.comparator === 'in' ? filter.value : [filter.value];
  const ids = new Set(readOperands(reader, 'id', 'id', listed));
  return [...ids].flatMap((id) => table.get(id) ?? []).sort((a, b) => a.id - b.id);
}

/** The stretch of `rows` that can match. It may be one row too wide, as each row is still tested. */
function boundsOf(reader: Reader, rows: readonly Row[], idFilters: Filter[]): [number, number] {
  const limits = (sign: string): number[] =>
    idFilters
      .filter(({ comparator }) => comparator.startsWith(sign))
      .map(({ value }) => Number(readOperand(reader, 'id', 'id', value)));
  const lowest = Math.max(...limits('>'));
  const highest = Math.min(...limits('<'));
  return [firstIndex(rows, ({ id }) => id >= lowest), firstIndex(rows, ({ id }) => id > highest)];
}

/** Whether a row has something at each to-one relation that a path goes through. */
function joinedBy(reader: Reader, table: Table, [name = '', ...rest]: string[]): RowTest {
  const field = table.field(name);
  const relation = rest.length > 0 && !isToMany(field) ? relationOf(reader, field) : undefined;
  if (!relation) return () => true;
  const isJoined = joinedBy(reader, relation.target, rest);
  return (row) => {
    const related = relation.target.get(row[name]);
    return related !== undefined && isJoined(related);
  };
}

export function compileMatcher(reader: Reader, table: Table, selection: Selection): Matcher {
  const condition = compileConditions(reader, table, selection.conditions ?? {});
  const inScope = SCOPES[selection.deletedScope];
  const hasWords = compileFullText(reader, table, selection.searchValue ?? '');
  const joined = reader.tenant.speaks('inner-joins') ? (condition?.all ?? []) : [];
  const joins = joined.map(({ field }) => joinedBy(reader, table, field.split('.')));
  const test: RowTest = (row) =>
    inScope(row) &&
    (condition?.test(row) ?? true) &&
    hasWords(row) &&
    joins.every((join) => join(row));
  const copiesOf = (reader.tenant.speaks('to-many-joined') && condition?.copiesOf) || (() => 1);
  const idFilters = condition?.required.filter(({ field }) => field === 'id') ?? [];

  return ({ limit = Infinity, descending = false } = {}) => {
    const rows = listedRows(reader, table, idFilters) ?? table.rows;
    const [start, end] = boundsOf(reader, rows, idFilters);
    const matches: Row[] = [];
    for (let step = 0; step < end - start && matches.length < limit; step++) {
      const row = rows[descending ? end - 1 - step : start + step];
      if (row && test(row)) matches.push(...Array<Row>(copiesOf(row)).fill(row));
    }
    return matches.slice(0, limit);
  };
}
