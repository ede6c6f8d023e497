import { badRequest } from '../refusal.js';
import type { Row, Table } from '../store/table.js';
import { firstIndex } from './binary-search.js';
import { comparerOf } from './collation.js';
import type { Compare } from './collation.js';
import { resolveKey } from './path.js';
import type { Reader } from './relations.js';
import type { Order } from './request.js';

export interface Page {
  offset: number;
  limit: number;
}

export function compileOrder(reader: Reader, table: Table, order: Order): Compare<Row> {
  const { kind, read } = resolveKey(reader, table, order.field);
  const direction = order.order === 'asc' ? 1 : -1;
  if (order.function === '#custom_order') {
    if (order.args?.length !== 1)
      throw badRequest('#custom_order needs the id of its context in args');
    // Documented: reading order is the descending one.
    return (a, b) => direction * (table.rankOf(b) - table.rankOf(a));
  }
  const compare = comparerOf(kind);
  return (a, b) => direction * compare(read(a), read(b));
}

export function inTurn<T>(comparers: Compare<T>[]): Compare<T> {
  return (a, b) => {
    for (const compare of comparers) {
      const sign = compare(a, b);
      if (sign !== 0) return sign;
    }
    return 0;
  };
}

/**
 * A database promises no order among rows with equal sort keys. Here every other page sees them
 * reversed, so a client that pages without a tie-break loses some rows and gets others twice.
 */
export function pageOf<T>(sorted: readonly T[], compare: Compare<T>, { offset, limit }: Page): T[] {
  const page = sorted.slice(offset, offset + limit);
  if (Math.ceil(offset / limit) % 2 === 1) return page;
  let tieStart = 0;
  let tieEnd = 0;
  return page.map((item, index) => {
    const position = offset + index;
    if (position >= tieEnd) {
      tieStart = index > 0 ? position : firstIndex(sorted, (other) => compare(other, item) >= 0);
      const next = sorted[position + 1];
      const isLast = next === undefined || compare(next, item) !== 0;
      tieEnd = isLast ? position + 1 : firstIndex(sorted, (other) => compare(other, item) > 0);
    }
    return sorted[tieStart + tieEnd - 1 - position] ?? item;
  });
}
