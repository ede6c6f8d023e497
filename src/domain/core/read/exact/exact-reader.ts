import { hasCode, unlessRefused } from '../../../base/errors.js';
import { valuesTableOf } from '../../../platform/field-kinds.js';
import {
  allOf,
  anyOf,
  isNegative,
  NO_ROW,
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
import type { Schemas } from '../../schemas/schemas.js';
import { describedCustomSlots, ownSlot, type Slot } from '../slots.js';
import { ExactFilters, type Scope } from './exact-filters.js';
import { SievingReader, type Sieved } from './sieving-reader.js';
import { areIndexed, holdingWords, isText, likelyHolding } from './text-search.js';

/** A deleted record reads as empty on one tenant, and as deleted on another. */
const OF_LIVE_OWNER = [
  where('owner.createdAt', 'is not null'),
  where('owner.deletedAt', 'is null'),
];

/** The tabular rows that are not live: those that are deleted, and those whose record is. */
export const IS_DELETED_ROW = anyOf(
  where('deletedAt', 'is not null'),
  where('owner.createdAt', 'is null'),
  where('owner.deletedAt', 'is not null'),
);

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

const scopeOf = (entity: string, { filters = [], deletedScope = 'active' }: Selection): Scope => ({
  entity,
  deletedScope,
  within: filters.filter(namesIds),
});

/** Makes a selection mean the same on every tenant, for reads and writes alike. */
export class ExactReader implements RecordReader {
  private readonly reader: SievingReader;
  private readonly filters: ExactFilters;
  /** By the filter itself, so that its pages share a look-up and a new plan makes its own. */
  private readonly exact = new WeakMap<Filter, Map<string, Promise<Filter>>>();
  private readonly refusesLike = new Set<string>();

  constructor(
    tenant: RecordReader,
    private readonly lists: {
      schemas: Schemas;
      whyHidden(entity: string): Promise<unknown>;
      fields: {
        areIn(entity: string): boolean;
        hides(entity: string, name: string): Promise<boolean>;
      };
    },
    /** Those in which a multi-language field is searched. */
    private readonly languages: string[],
  ) {
    this.reader = new SievingReader(tenant);
    this.filters = new ExactFilters(this.reader, lists.schemas);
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
    request: (exact: Sieved<Some>) => Promise<Reply>,
  ): Promise<Reply> {
    const { text = '' } = selection;
    const exact = { ...selection, filters: await this.filtersOf(entity, selection) };
    const slots = text.trim() === '' ? undefined : await unlessRefused(this.textSlots(entity));
    // The tenant's own search would match a hidden field too.
    if (!slots || (areIndexed(slots) && !this.lists.fields.areIn(entity))) return request(exact);
    if (slots.length === 0) return request({ ...exact, text: undefined, filters: [NO_ROW] });
    const sieved = { ...exact, text: undefined, sieve: holdingWords(slots, text) };
    if (this.refusesLike.has(entity)) return request(sieved);
    try {
      const likely = likelyHolding(slots, text, this.languages);
      const narrowing = await this.rewritten(scopeOf(entity, selection), likely);
      return await request({ ...sieved, filters: [...exact.filters, ...narrowing] });
    } catch (error) {
      if (!hasCode(error, 'tenant_refused')) throw error;
      // If something else was refused, this fails too, before a whole table is read.
      await request({ ...exact, text: undefined, filters: [...exact.filters, NO_ROW] });
      this.refusesLike.add(entity);
      return request(sieved);
    }
  }

  private async textSlots(entity: string): Promise<Slot[]> {
    const { schemas } = this.lists;
    const { fields, options } = await schemas.of(entity);
    const seesCustom = options.customFields && !(await this.lists.whyHidden(valuesTableOf(entity)));
    const custom = seesCustom ? await describedCustomSlots(schemas, entity) : [];
    const texts = [...fields.map(ownSlot), ...custom].filter(({ field }) => isText(field));
    const hidden = await Promise.all(
      texts.map(({ name }) => this.lists.fields.hides(entity, name)),
    );
    return texts.filter((_slot, at) => !hidden[at]);
  }

  private async filtersOf(entity: string, selection: Selection): Promise<Filter[]> {
    const scope = scopeOf(entity, selection);
    const exact = await this.rewritten(scope, selection.filters ?? []);
    const hidesOrphans = scope.deletedScope === 'active' && !selection.includeDeletedRelations;
    return hidesOrphans && (await this.lists.schemas.isTabularPart(entity))
      ? [...exact, ...OF_LIVE_OWNER]
      : exact;
  }

  private rewritten(scope: Scope, filters: Filter[]): Promise<Filter[]> {
    const whole = allOf(...filters);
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
    return Promise.all(filters.map((filter) => rewrite(filter, true)));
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
}
