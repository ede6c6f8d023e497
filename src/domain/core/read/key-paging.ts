import { hasCode } from '../../base/errors.js';
import { omitKeys, type Json } from '../../base/json.js';
import { anyOf, CURRENT_USER, where, type Filter } from '../../platform/filters.js';
import type { Query, RecordReader, Row } from '../../ports/records-api.js';
import { PAGE_SIZE, SURELY_UNCAPPED } from './paging.js';
import type { KeyValue, SortKey } from './sort-keys.js';

/** The tenant does not filter by a key as it sorts by it. */
class KeyFails extends Error {}

function keyValue(value: Json | undefined): KeyValue | null {
  if (value === null) return null;
  if (value === undefined || typeof value === 'object' || value === CURRENT_USER)
    throw new KeyFails();
  return value;
}

/** Reads a list in order, each page from the key at which the one before it ended. */
class KeyWalk {
  readonly rows = new Map<number, Row>();
  private longestPage = 0;

  constructor(
    private readonly search: (filters: Filter[], keys: SortKey[]) => Promise<Row[]>,
    private readonly wanted: number,
  ) {}

  async walk(filters: Filter[], [key, ...rest]: SortKey[]): Promise<void> {
    if (key)
      await (key.field === 'id' ? this.byId(filters, key) : this.byValue(filters, key, rest));
  }

  private async byId(filters: Filter[], key: SortKey): Promise<void> {
    for (let [bound, last]: [Filter[], number?] = [[]]; this.rows.size < this.wanted;) {
      const page = await this.search([...filters, ...bound], [key]);
      const end = page.at(-1)?.id;
      this.keep(page);
      if (end === undefined || this.isLast(page)) return;
      if (end === last) throw new KeyFails();
      [bound, last] = [[key.past(end)], end];
    }
  }

  /**
   * A page may end amid rows that tie, so the next one starts with them again. Ties that fill a page
   * are walked by the remaining keys. Whether nulls come first or last is seen from the rows.
   */
  private async byValue(filters: Filter[], key: SortKey, rest: SortKey[]): Promise<void> {
    const passed = new Set<KeyValue | null>();
    const orNull = (filter: Filter): Filter =>
      passed.has(null) ? filter : anyOf(filter, where(key.field, 'is null'));
    for (let bound: Filter[] = []; this.rows.size < this.wanted;) {
      const page = await this.search([...filters, ...bound], [key, ...rest]);
      if (page.length === 0 || this.isLast(page)) {
        this.keep(page);
        return;
      }
      const value = keyValue(page.at(-1)?.[key.field]);
      if (page.some((row) => passed.has(keyValue(row[key.field])))) throw new KeyFails();
      const before = page.filter((row) => row[key.field] !== value);
      this.keep(before);
      for (const row of before) passed.add(keyValue(row[key.field]));
      if (before.length > 0 && value !== null) {
        bound = [orNull(key.from(value))];
        continue;
      }
      await this.ties(
        [...filters, value === null ? where(key.field, 'is null') : key.at(value)],
        rest,
        page,
      );
      if (value === null && passed.size > 0) return;
      passed.add(value);
      bound = [value === null ? where(key.field, 'is not null') : orNull(key.past(value))];
    }
  }

  private async ties(filters: Filter[], keys: SortKey[], page: Row[]): Promise<void> {
    await this.walk(filters, keys);
    const isFound = page.some(({ id }) => this.rows.has(id));
    if (!isFound && this.rows.size < this.wanted) throw new KeyFails();
  }

  /** A row whose key was edited meanwhile may come again, and keeps its first place. */
  private keep(rows: Row[]): void {
    for (const row of rows) this.rows.set(row.id, this.rows.get(row.id) ?? row);
  }

  private isLast({ length }: Row[]): boolean {
    this.longestPage = Math.max(this.longestPage, length);
    return length < Math.min(this.longestPage, SURELY_UNCAPPED);
  }
}

/** The first `wanted` rows or more, none of them skipped or repeated. Nothing, where the keys fail. */
export async function readByKey(
  records: RecordReader,
  entity: string,
  query: Query,
  keys: SortKey[],
  wanted: number,
): Promise<Row[] | undefined> {
  const added = keys
    .map(({ field }) => field)
    .filter((field) => field !== 'id' && !(field in query.fields));
  const fields = {
    ...query.fields,
    ...Object.fromEntries(added.map((field) => [field, true as const])),
  };
  const walk = new KeyWalk((filters, remaining) => {
    const order = remaining.map(({ field, order }) => ({ field, order }));
    return records.search(
      entity,
      { ...query, fields, filters, order },
      { limit: PAGE_SIZE, offset: 0 },
    );
  }, wanted);
  try {
    await walk.walk(query.filters ?? [], keys);
  } catch (error) {
    // A field that can be sorted may still be closed to filters.
    if (error instanceof KeyFails || hasCode(error, 'tenant_refused')) return undefined;
    throw error;
  }
  return [...walk.rows.values()].map((row) => ({ ...omitKeys(row, added), id: row.id }));
}
