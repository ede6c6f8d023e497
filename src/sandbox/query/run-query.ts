import { badRequest } from '../refusal.js';
import type { Row, Table, Values } from '../store/table.js';
import type { Session } from '../store/tenant.js';
import { compileGroups, isGrouped } from './groups.js';
import { compileMatcher } from './match.js';
import { compileOrder, inTurn, pageOf } from './order.js';
import type { Page } from './order.js';
import { compileProjection, withAccessKeys } from './projection.js';
import type { Reader } from './relations.js';
import type { Query } from './request.js';

const LARGEST_LIMIT = 1000;

function cacheKey({ userId, language }: Reader, table: Table, query: Query): string {
  const { fields, limit, offset, getAccessByFields, ...selection } = query;
  return JSON.stringify([table.entity.name, userId, language, selection]);
}

function findPage(reader: Reader, table: Table, query: Query, page: Page): Row[] {
  const match = compileMatcher(reader, table, query);
  const compare = inTurn(query.orderBy.map((order) => compileOrder(reader, table, order)));
  const [leading] = query.orderBy;
  if (page.offset === 0 && leading?.field === 'id' && !leading.function) {
    return match({ limit: page.limit, descending: leading.order === 'desc' });
  }
  const key = cacheKey(reader, table, query);
  const sorted = reader.tenant.sortedMatches.get(key) ?? match().sort(compare);
  reader.tenant.sortedMatches.set(key, sorted);
  return pageOf(sorted, compare, page);
}

export function runQuery(
  session: Session,
  table: Table,
  query: Query,
  maxPageSize = Infinity,
): Values[] {
  if ((query.limit ?? 0) > LARGEST_LIMIT && session.tenant.speaks('limit-refused'))
    throw badRequest(`limit must not be greater than ${LARGEST_LIMIT}`);
  const reader = { ...session, includeDeletedRelations: query.includeDeletedRelations };
  const page = { offset: query.offset, limit: Math.min(query.limit ?? Infinity, maxPageSize) };
  if (isGrouped(query)) {
    return compileGroups(reader, table, query)(compileMatcher(reader, table, query)(), page);
  }
  const project = compileProjection(reader, table, query.fields);
  const rows = findPage(reader, table, query, page);
  return rows.map(query.getAccessByFields ? withAccessKeys(table, project) : project);
}
