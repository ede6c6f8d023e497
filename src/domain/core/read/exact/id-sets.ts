import { omitKeys, type JsonObject } from '../../../base/json.js';
import {
  conditionsIn,
  requiredIn,
  type Condition,
  type Filter,
} from '../../../platform/filters.js';
import type {
  Group,
  GroupQuery,
  Query,
  RecordReader,
  Row,
  Selection,
  Window,
} from '../../../ports/records-api.js';
import { idsIn } from '../../write/to-many-change.js';
import { PAGE_SIZE, pagesRepeat, SURELY_UNCAPPED } from '../paging.js';
import { scanRows } from '../scan.js';

/** More ids of related records, or of the rows themselves, would not fit a request on a tenant that caps them. */
export const MOST_IDS = { related: 1000, own: 5000 };

/** The ids of the rows that the tenant finds and `keeps` takes, each once. */
export async function idsFound(
  records: RecordReader,
  entity: string,
  query: Omit<Query, 'order'>,
  keeps: (row: Row) => boolean = () => true,
): Promise<number[]> {
  const ids = new Set<number>();
  let read = 0;
  for await (const rows of scanRows({ records }, entity, query, { sideBySide: true })) {
    for (const row of rows) if (keeps(row)) ids.add(row.id);
    if ((read += rows.length) < SURELY_UNCAPPED) break;
  }
  return [...ids];
}

const isLongList = ({ field, comparator, value }: Condition): boolean =>
  field === 'id' &&
  ['in', 'not in'].includes(comparator) &&
  Array.isArray(value) &&
  value.length > MOST_IDS.own;

const hasLongList = (filter: Filter): boolean => conditionsIn([filter]).some(isLongList);

type IdTest = (id: number) => boolean;

/** Sends what fits a request, and applies a longer list of ids to the rows that come back. */
export class LongListReader implements RecordReader {
  private readonly tests = new WeakMap<Filter, Promise<IdTest>>();

  constructor(private readonly reader: RecordReader) {}

  async search(entity: string, query: Query, window: Window): Promise<Row[]> {
    if (!query.filters?.some(hasLongList)) return this.reader.search(entity, query, window);
    const [sent, keeps] = await this.split(entity, query);
    const [seen, kept, end] = [
      new Set<number>(),
      new Map<number, Row>(),
      window.offset + window.limit,
    ];
    for (let offset = 0; kept.size < end;) {
      const [page, known] = [
        await this.reader.search(entity, sent, { limit: PAGE_SIZE, offset }),
        seen.size,
      ];
      for (const row of page) {
        seen.add(row.id);
        if (keeps(row.id)) kept.set(row.id, row);
      }
      offset += page.length;
      if (page.length < SURELY_UNCAPPED) break;
      if (seen.size === known) throw pagesRepeat(known);
    }
    return [...kept.values()].slice(window.offset, end);
  }

  async count(entity: string, selection: Selection): Promise<number> {
    if (!selection.filters?.some(hasLongList)) return this.reader.count(entity, selection);
    const [sent, keeps] = await this.split(entity, selection);
    return (await idsFound(this.reader, entity, { ...sent, fields: {} }, ({ id }) => keeps(id)))
      .length;
  }

  async countGroups(entity: string, query: GroupQuery, window: Window): Promise<Group[]> {
    if (!query.filters?.some(hasLongList)) return this.reader.countGroups(entity, query, window);
    const [sent, keeps] = await this.split(entity, query);
    const groups = new Map<string, { values: JsonObject; ids: Set<number> }>();
    for await (const rows of scanRows({ records: this.reader }, entity, sent, { sideBySide: true }))
      for (const row of rows.filter(({ id }) => keeps(id))) {
        const values = omitKeys(row, ['id']);
        const key = JSON.stringify(values);
        groups.set(key, { values, ids: (groups.get(key)?.ids ?? new Set<number>()).add(row.id) });
      }
    return [...groups.values()]
      .map(({ values, ids }) => ({ values, count: ids.size }))
      .slice(window.offset, window.offset + window.limit);
  }

  private async split<Some extends Selection>(
    entity: string,
    selection: Some,
  ): Promise<[Some, IdTest]> {
    const all = requiredIn(selection.filters ?? []);
    const tests = await Promise.all(
      all.filter(hasLongList).map((one) => this.testOf(entity, one, selection)),
    );
    const filters = all.filter((one) => !hasLongList(one));
    return [{ ...selection, filters }, (id) => tests.every((test) => test(id))];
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
