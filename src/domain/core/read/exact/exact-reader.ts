import { hasCode, unlessRefused } from '../../../base/errors.js';
import { isKnownWhole } from '../../../platform/entity-names.js';
import {
  allOf,
  isNegative,
  where,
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
import type { EntitySchema } from '../../../ports/schema-api.js';
import type { Schemas } from '../../schemas/schemas.js';
import { ExactFilters, type Scope } from './exact-filters.js';
import { LongListReader } from './id-sets.js';
import { isFullyIndexed, likeSearch, readingSearch } from './text-search.js';

/** A deleted record reads as empty on one tenant, and as deleted on another. */
const OF_LIVE_OWNER = [
  where('owner.createdAt', 'is not null'),
  where('owner.deletedAt', 'is null'),
];

/** Whether the filter fails for every row that has nothing at this path. */
function rulesOutEmpty(filter: Filter, path: string): boolean {
  if (filter.meant === 'none') return false;
  if (!('filters' in filter)) {
    const isEmptyEnough = isNegative(filter) || filter.value === null;
    return `${filter.field}.`.startsWith(`${path}.`) && !isEmptyEnough;
  }
  const rulesOut = (member: Filter): boolean => rulesOutEmpty(member, path);
  return filter.operator === 'and' ? filter.filters.some(rulesOut) : filter.filters.every(rulesOut);
}

/** A tenant may join a path such as `stage.name` so that rows with no stage drop out of the whole filter. */
const isAtRisk = ({ field }: Condition, whole: Filter): boolean =>
  field.includes('.') && !rulesOutEmpty(whole, field.slice(0, field.lastIndexOf('.')));

const namesIds = (filter: Filter): boolean =>
  'field' in filter &&
  !filter.meant &&
  filter.field === 'id' &&
  ['=', 'in'].includes(filter.comparator);

/** Makes a selection mean the same on every tenant, for reads and writes alike. */
export class ExactReader implements RecordReader {
  private readonly reader: RecordReader;
  private readonly filters: ExactFilters;
  /** By the filter itself, so that its pages share a look-up and a new plan makes its own. */
  private readonly exact = new WeakMap<Filter, Map<string, Promise<Filter>>>();
  private readonly searches = new Map<string, Promise<Filter>>();
  private readonly refusesLike = new Set<string>();

  constructor(
    tenant: RecordReader,
    private readonly schemas: Schemas,
    /** Those in which a multi-language field is searched. */
    private readonly languages: string[],
  ) {
    this.reader = new LongListReader(tenant);
    this.filters = new ExactFilters(this.reader, schemas);
  }

  search(entity: string, query: Query, window: Window): Promise<Row[]> {
    return this.send(entity, query, (exact) => this.reader.search(entity, exact, window));
  }

  count(entity: string, selection: Selection): Promise<number> {
    return this.send(entity, selection, (exact) => this.reader.count(entity, exact));
  }

  countGroups(entity: string, query: GroupQuery, window: Window): Promise<Group[]> {
    return this.send(entity, query, (exact) => this.reader.countGroups(entity, exact, window));
  }

  private async send<Some extends Selection, Reply>(
    entity: string,
    selection: Some,
    request: (exact: Some) => Promise<Reply>,
  ): Promise<Reply> {
    const filters = await this.filtersOf(entity, selection);
    const schema = selection.text?.trim() && (await unlessRefused(this.schemas.of(entity)));
    if (!schema || isFullyIndexed(schema)) return request({ ...selection, filters });
    const searched = async (): Promise<Reply> =>
      request({
        ...selection,
        text: undefined,
        filters: [...filters, await this.holdingText(schema, selection)],
      });
    const triesLike = !this.refusesLike.has(entity);
    return searched().catch(async (error: unknown) => {
      if (!triesLike || !hasCode(error, 'tenant_refused')) throw error;
      // The refusal may be of something else, and then this fails too, before a table is read.
      await request({ ...selection, text: undefined, filters });
      this.refusesLike.add(entity);
      return searched();
    });
  }

  private holdingText(schema: EntitySchema, selection: Selection): Promise<Filter> {
    const reads = this.refusesLike.has(schema.name);
    const key = JSON.stringify([schema.name, selection.text, selection.deletedScope, reads]);
    const search = reads ? readingSearch : likeSearch;
    const filter = this.searches.get(key) ?? search(this.reader, schema, selection, this.languages);
    this.searches.set(key, filter);
    return filter;
  }

  private async filtersOf(entity: string, selection: Selection): Promise<Filter[]> {
    const { filters = [], deletedScope = 'active' } = selection;
    const [whole, scope] = [
      allOf(...filters),
      { entity, deletedScope, within: filters.filter(namesIds) },
    ];
    const rewrite = async (filter: Filter, isRequired: boolean): Promise<Filter> => {
      if (filter.meant) return this.exactly(scope, filter, isRequired);
      if ('field' in filter)
        return isAtRisk(filter, whole) ? this.exactly(scope, filter, false) : filter;
      const areRequired = isRequired && (filter.operator === 'and' || filter.filters.length === 1);
      return {
        ...filter,
        filters: await Promise.all(filter.filters.map((one) => rewrite(one, areRequired))),
      };
    };
    const exact = await Promise.all(filters.map((filter) => rewrite(filter, true)));
    const hidesOrphans = deletedScope === 'active' && !selection.includeDeletedRelations;
    return hidesOrphans && (await this.isPart(entity)) ? [...exact, ...OF_LIVE_OWNER] : exact;
  }

  /** A batch asks again about a few rows just before it writes them, and needs a fresh answer. */
  private exactly(scope: Scope, filter: Filter, isRequired: boolean): Promise<Filter> {
    if (filter.meant && scope.within?.length) return this.filters.of(scope, filter, isRequired);
    const known = this.exact.get(filter) ?? new Map<string, Promise<Filter>>();
    const { entity, deletedScope } = scope;
    const key = `${entity} ${deletedScope} ${isRequired}`;
    const exact = known.get(key) ?? this.filters.of({ entity, deletedScope }, filter, isRequired);
    this.exact.set(filter, known.set(key, exact));
    return exact;
  }

  private async isPart(entity: string): Promise<boolean> {
    return (
      !isKnownWhole(entity) &&
      (await unlessRefused(this.schemas.of(entity)))?.isTabularPart === true
    );
  }
}
