import { badRequest, parseOrRefuse } from '../refusal.js';
import type { Row, Table } from '../store/table.js';
import { compileComparator } from './comparators.js';
import { resolvePath } from './path.js';
import type { Reader } from './relations.js';
import { filterShape, groupShape } from './request.js';
import type { Filter } from './request.js';

export type RowTest = (row: Row) => boolean;

export interface Condition {
  test: RowTest;
  /** The filters that every match satisfies, which an index may use. */
  required: Filter[];
  /** Every filter, also those that only one branch has. */
  all: Filter[];
  /** How many times a join would give a row that matches. */
  copiesOf: (row: Row) => number;
}

function compileFilter(reader: Reader, table: Table, filter: Filter): Condition {
  const isOnComment = table.entity.name.endsWith('Comments') && filter.field === 'content';
  if (isOnComment && filter.comparator === 'like' && reader.tenant.speaks('like-no-comments'))
    throw badRequest('Field "content" cannot be filtered');
  const seesDeleted = reader.tenant.speaks('filters-see-deleted') && {
    includeDeletedRelations: true,
  };
  const path = resolvePath({ ...reader, ...seesDeleted }, table, filter.field);
  const accepts = compileComparator(reader, filter, path.kind);
  const test: RowTest = path.toMany
    ? (row) => path.read(row).some(accepts)
    : (row) => accepts(path.read(row));
  const copiesOf = (row: Row): number =>
    path.toMany ? path.read(row).filter(accepts).length || 1 : 1;
  return { test, required: [filter], all: [filter], copiesOf };
}

/** Undefined when nothing is left to test: a disabled filter or an empty group selects every row. */
export function compileConditions(
  reader: Reader,
  table: Table,
  node: Record<string, unknown>,
): Condition | undefined {
  if (node.disabled === true || Object.keys(node).length === 0) return undefined;
  if ('field' in node || 'comparator' in node) {
    return compileFilter(reader, table, parseOrRefuse(filterShape, node));
  }
  const { operator, filters } = parseOrRefuse(groupShape, node);
  const members = filters.flatMap((member) => compileConditions(reader, table, member) ?? []);
  if (members.length <= 1) return members[0];
  const all = members.flatMap((member) => member.all);
  const copiesOf = (row: Row): number => Math.max(...members.map((member) => member.copiesOf(row)));
  if (operator === 'or')
    return { test: (row) => members.some(({ test }) => test(row)), required: [], all, copiesOf };
  return {
    all,
    copiesOf,
    test: (row) => members.every(({ test }) => test(row)),
    required: members.flatMap(({ required }) => required),
  };
}
