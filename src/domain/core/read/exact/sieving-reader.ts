import { inBatches } from '../../../base/batches.js';
import { idsIn, omitKeys } from '../../../base/json.js';
import {
  conditionsIn,
  NO_ROW,
  requiredIn,
  where,
  type Condition,
  type Filter,
} from '../../../platform/filters.js';
import { withTieBreak } from '../../../platform/order.js';
import type { Projection } from '../../../platform/projection.js';
import type {
  Group,
  GroupQuery,
  Query,
  RecordReader,
  Row,
  Selection,
  Window,
} from '../../../ports/records-api.js';
import { PAGE_SIZE, pagesRepeat, searchWindow, SURELY_UNCAPPED } from '../paging.js';
import { idsFound, MOST_IDS } from './id-sets.js';

/** A test that the tenant cannot make, with the fields that it reads. */
export type Sieve = { fields: Projection; keeps: (row: Row) => boolean };

export type Sieved<Some extends Selection> = Some & { sieve?: Sieve };

type IdTest = (id: number) => boolean;

const isLongList = ({ field, comparator, value }: Condition): boolean =>
  field === 'id' &&
  ['in', 'not in'].includes(comparator) &&
  Array.isArray(value) &&
  value.length > MOST_IDS.own;

const hasLongList = (filter: Filter): boolean => conditionsIn([filter]).some(isLongList);

const needsSieve = ({ sieve, filters = [] }: Sieved<Selection>): boolean =>
  sieve !== undefined || filters.some(hasLongList);

/** Sends what the tenant can test, and applies the rest here: a sieve, or a list of ids too long to send. */
export class SievingReader implements RecordReader {
  private readonly tests = new WeakMap<Filter, Promise<IdTest>>();

  constructor(private readonly reader: RecordReader) {}

  async search(entity: string, query: Sieved<Query>, window: Window): Promise<Row[]> {
    if (!needsSieve(query)) return this.reader.search(entity, query, window);
    const ids = await this.firstIds(entity, query, window.offset + window.limit);
    // A fault in the caller's projection must show, also where nothing matches.
    if (ids.length <= window.offset && query.verbatim)
      return this.reader.search(entity, { fields: query.fields, filters: [NO_ROW] }, window);
    return this.rowsOf(entity, query, ids.slice(window.offset));
  }

  async count(entity: string, selection: Sieved<Selection>): Promise<number> {
    if (!needsSieve(selection)) return this.reader.count(entity, selection);
    return (await this.allIds(entity, selection)).length;
  }

  async countGroups(entity: string, query: Sieved<GroupQuery>, window: Window): Promise<Group[]> {
    if (!needsSieve(query)) return this.reader.countGroups(entity, query, window);
    const groups = new Map<string, Group>();
    for (const row of await this.rowsOf(entity, query, await this.allIds(entity, query))) {
      const values = omitKeys(row, ['id']);
      const key = JSON.stringify(values);
      groups.set(key, { values, count: (groups.get(key)?.count ?? 0) + 1 });
    }
    return [...groups.values()].slice(window.offset, window.offset + window.limit);
  }

  /** In the query's order. It reads no further than it must, since a common word may match most rows. */
  private async firstIds(entity: string, query: Sieved<Query>, most: number): Promise<number[]> {
    const [sent, keeps] = await this.split(entity, query);
    const [seen, kept] = [new Set<number>(), new Set<number>()];
    for (let offset = 0; kept.size < most;) {
      const limit = Math.min(offset === 0 ? most + SURELY_UNCAPPED : Infinity, PAGE_SIZE);
      const [page, known] = [await this.reader.search(entity, sent, { limit, offset }), seen.size];
      for (const row of page) {
        seen.add(row.id);
        if (keeps(row)) kept.add(row.id);
      }
      offset += page.length;
      if (page.length < SURELY_UNCAPPED) break;
      if (seen.size === known) throw pagesRepeat(known);
    }
    return [...kept].slice(0, most);
  }

  private async allIds(entity: string, selection: Sieved<Selection>): Promise<number[]> {
    return idsFound(this.reader, entity, ...(await this.split(entity, selection)));
  }

  private async rowsOf(
    entity: string,
    { fields, deletedScope, includeDeletedRelations }: Query,
    ids: number[],
  ): Promise<Row[]> {
    const query = { fields, deletedScope, includeDeletedRelations, order: withTieBreak() };
    const rows = new Map<number, Row>();
    for (const some of inBatches(ids, PAGE_SIZE)) {
      const [part, window] = [
        { ...query, filters: [where('id', 'in', some)] },
        { limit: some.length, offset: 0 },
      ];
      for (const row of await searchWindow(this.reader, entity, part, window))
        rows.set(row.id, row);
    }
    return ids.flatMap((id) => rows.get(id) ?? []);
  }

  private async split(
    entity: string,
    { sieve, ...selection }: Sieved<Selection>,
  ): Promise<[Query, Sieve['keeps']]> {
    const all = requiredIn(selection.filters ?? []);
    const tests = await Promise.all(
      all.filter(hasLongList).map((one) => this.testOf(entity, one, selection)),
    );
    const sent = {
      ...selection,
      filters: all.filter((one) => !hasLongList(one)),
      fields: sieve?.fields ?? {},
    };
    return [sent, (row) => tests.every((test) => test(row.id)) && (sieve?.keeps(row) ?? true)];
  }

  /** Once for each filter, however many pages are read with it. */
  private testOf(entity: string, filter: Filter, selection: Selection): Promise<IdTest> {
    const test = this.tests.get(filter) ?? this.newTest(entity, filter, selection);
    this.tests.set(filter, test);
    return test;
  }

  private async newTest(entity: string, filter: Filter, selection: Selection): Promise<IdTest> {
    if (!hasLongList(filter)) {
      const query = { filters: [filter], fields: {}, deletedScope: selection.deletedScope };
      const found = new Set(await idsFound(this.reader, entity, query));
      return (id) => found.has(id);
    }
    if (!('filters' in filter)) {
      const listed = new Set(idsIn(filter.value));
      return (id) => listed.has(id) === (filter.comparator === 'in');
    }
    const tests = await Promise.all(
      filter.filters.map((one) => this.newTest(entity, one, selection)),
    );
    return (id) => tests[filter.operator === 'and' ? 'every' : 'some']((test) => test(id));
  }
}
