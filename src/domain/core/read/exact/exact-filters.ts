import { unlessRefused } from '../../../base/errors.js';
import { idOf, idsIn, valueAt, type Json } from '../../../base/json.js';
import {
  ENVELOPE,
  isEnum,
  isToMany,
  targetOf,
  valuesTableOf,
} from '../../../platform/field-kinds.js';
import {
  allOf,
  anyOf,
  conditionsIn,
  CURRENT_USER,
  denied,
  isNegative,
  mapConditions,
  NO_ROW,
  where,
  type Filter,
} from '../../../platform/filters.js';
import { projectionOfPath } from '../../../platform/projection.js';
import type { DeletedScope, Group, RecordReader } from '../../../ports/records-api.js';
import type { Schemas } from '../../schemas/schemas.js';
import { fillWindow, type Pager } from '../paging.js';
import { customSlot, ownSlot, type Slot } from '../slots.js';
import { idsFound, MOST_IDS } from './id-sets.js';

/** The rows that a filter is asked of. */
export interface Scope {
  entity: string;
  deletedScope?: DeletedScope | undefined;
  /** Conditions on their ids, which spare a look at all the others. */
  within?: Filter[];
}

/** The first relation of a path. */
type Hop = Slot & { target: string };

const pathOf = (filter: Filter): string => conditionsIn([filter])[0]?.field ?? '';

/** The filter as it is asked of the related record. The relation by itself stands for that one's id. */
const beyond = (hop: Hop, filter: Filter): Filter =>
  mapConditions(filter, (one) => ({ ...one, field: one.field.slice(hop.name.length + 1) || 'id' }));

const asksForAny = (test: Filter): boolean =>
  'field' in test && test.field === 'id' && test.comparator === 'is not null';

/** The ids that a test names outright. */
function idsNamed(test: Filter): Json[] | undefined {
  if (!('field' in test) || test.field !== 'id' || !['=', 'in'].includes(test.comparator))
    return undefined;
  const ids = [test.value ?? null].flat().map((id) => (id === CURRENT_USER ? id : idOf(id)));
  return ids.length <= MOST_IDS.related && ids.every((id) => id !== undefined) ? ids : undefined;
}

/** A to-one relation compared by itself, which needs no join. */
function among(name: string, ids: Json[], isWanted: boolean): Filter {
  if (ids.length === 0) return isWanted ? NO_ROW : EVERY_ROW;
  const values = ids.map((id) => (id === CURRENT_USER ? id : { id }));
  const [one, many] = isWanted ? (['=', 'in'] as const) : (['!=', 'not in'] as const);
  const compared = values.length === 1 ? where(name, one, values[0]) : where(name, many, values);
  return isWanted ? compared : anyOf(compared, where(name, 'is null'));
}

const EVERY_ROW = where('id', '>', 0);

const listOf = (ids: number[], isWanted: boolean): Filter =>
  ids.length === 0 ? among('id', ids, isWanted) : where('id', isWanted ? 'in' : 'not in', ids);

/**
 * Turns what a person asks into filters that every tenant reads alike. It is unknown whether a tenant's
 * `!=` takes an empty field, whether a path's join drops or repeats rows, and whether it sees deleted
 * records. So the related records are looked up first, and what is sent compares ids.
 */
export class ExactFilters {
  constructor(
    private readonly records: RecordReader,
    private readonly schemas: Schemas,
  ) {}

  /** `isRequired` says that no row which fails the filter is wanted for another reason. */
  async of(scope: Scope, filter: Filter, isRequired: boolean): Promise<Filter> {
    const path = pathOf(filter);
    const isWanted = filter.meant
      ? filter.meant === 'some'
      : !conditionsIn([filter]).some(isNegative);
    const plain = mapConditions(filter, (one) => one);
    if (path === '') return plain;
    if (path.endsWith('.deletedAt'))
      return filter.meant ? this.byDeletion(scope, plain, isWanted) : plain;
    const hop = await this.hopOf(scope.entity, path);
    if (!hop && !path.startsWith(`${ENVELOPE}.`)) {
      const saysEmpty = 'field' in plain && plain.value === undefined;
      return isWanted || saysEmpty || path === 'id' ? plain : anyOf(plain, where(path, 'is null'));
    }
    const test = isWanted ? plain : denied(plain);
    const joined = isWanted && isRequired && (await this.joined(scope.entity, test));
    return joined || this.withoutJoin(scope, hop, test, isWanted, isRequired);
  }

  /** Whoever names `deletedAt` of a related record means to see the deleted ones. */
  private async byDeletion(
    { entity, deletedScope, within = [] }: Scope,
    filter: Filter,
    isWanted: boolean,
  ): Promise<Filter> {
    const filters = [isWanted ? filter : denied(filter), ...within];
    const query = { filters, fields: {}, deletedScope, includeDeletedRelations: true };
    return listOf(await idsFound(this.records, entity, query), isWanted);
  }

  private async hopOf(entity: string, path: string): Promise<Hop | undefined> {
    const [name = '', inner = ''] = path.split('.');
    if (name === 'id') return undefined;
    const isCustom = name === ENVELOPE;
    const field = await unlessRefused(
      isCustom
        ? this.schemas.field(valuesTableOf(entity), inner)
        : this.schemas.field(entity, name),
    );
    const target = field && targetOf(field);
    return field && target !== undefined
      ? { ...(isCustom ? customSlot : ownSlot)(field), target }
      : undefined;
  }

  /** A path of to-one relations can be sent as it is, with word that each record on it is live. */
  private async joined(entity: string, test: Filter): Promise<Filter | undefined> {
    const live: Filter[] = [];
    for (let [at, rest, path] = [entity, test, '']; ;) {
      const hop = await this.hopOf(at, pathOf(rest));
      if (!hop) break;
      if (isToMany(hop.field)) return undefined;
      [at, rest, path] = [hop.target, beyond(hop, rest), `${path}${hop.name}.`];
      if (idsNamed(rest) || isEnum(hop.field)) break;
      if (pathOf(rest) === 'id') live.push(where(`${path}createdAt`, 'is not null'));
      live.push(where(`${path}deletedAt`, 'is null'));
    }
    return live.length === 0 ? test : allOf(test, ...live);
  }

  private async withoutJoin(
    scope: Scope,
    hop: Hop | undefined,
    test: Filter,
    isWanted: boolean,
    isRequired: boolean,
  ): Promise<Filter> {
    const listed = (ids: number[]): Filter => listOf(ids, isWanted);
    if (!hop) return listed(await this.found(scope, test));
    const [inner, isOwnToOne] = [beyond(hop, test), hop.path.length === 1 && !isToMany(hop.field)];
    if (asksForAny(inner)) {
      const filled = isOwnToOne && (await this.filled(scope, hop, isWanted));
      return filled || listed(await this.holders(scope, hop));
    }
    const named = idsNamed(inner);
    if (named && isOwnToOne) return among(hop.name, named, isWanted);
    if (named && !isToMany(hop.field)) return listed(await this.found(scope, test));
    const targets = named?.every((id) => typeof id === 'number')
      ? named
      : await unlessRefused(this.passing(hop.target, inner));
    // One may be allowed to filter by records that one may not list.
    if (!targets) return listed(await this.found(scope, test));
    if (isOwnToOne && targets.length <= MOST_IDS.related) return among(hop.name, targets, isWanted);
    const holders = await this.holders(scope, hop, targets);
    // A list too long to send is applied to what comes back, so the tenant should send little else.
    const narrows =
      isWanted && isRequired && holders.length > MOST_IDS.own && targets.length <= MOST_IDS.related;
    return narrows
      ? allOf(where(`${hop.name}.id`, 'in', targets), listed(holders))
      : listed(holders);
  }

  /** The live records that pass. */
  private async passing(entity: string, test: Filter): Promise<number[]> {
    const exact = await this.of({ entity }, { ...test, meant: 'some' }, true);
    return this.found({ entity }, exact);
  }

  private found({ entity, deletedScope, within = [] }: Scope, filter: Filter): Promise<number[]> {
    return idsFound(this.records, entity, {
      filters: [filter, ...within],
      fields: {},
      deletedScope,
    });
  }

  /** The rows that show one of these records there, or any. A row does not show a deleted one. */
  private async holders(
    { entity, deletedScope, within = [] }: Scope,
    { name, path }: Hop,
    targets?: number[],
  ): Promise<number[]> {
    if (targets?.length === 0) return [];
    const wanted = targets && new Set(targets);
    const filter =
      targets && targets.length <= MOST_IDS.related
        ? where(`${name}.id`, 'in', targets)
        : where(`${name}.id`, 'is not null');
    const query = {
      filters: [filter, ...within],
      fields: projectionOfPath(name, { id: true }),
      deletedScope,
    };
    return idsFound(this.records, entity, query, (row) =>
      idsIn([valueAt(row, ...path) ?? null].flat()).some((id) => wanted?.has(id) ?? true),
    );
  }

  /** A to-one relation reads as empty once its record is deleted, although it still holds the id. */
  private async filled(scope: Scope, hop: Hop, isWanted: boolean): Promise<Filter | undefined> {
    const gone = isEnum(hop.field) ? [] : await unlessRefused(this.deletedAt(scope, hop));
    if (!gone || gone.length > MOST_IDS.related) return undefined;
    const bare = where(hop.name, isWanted ? 'is not null' : 'is null');
    if (gone.length === 0) return bare;
    return isWanted
      ? allOf(bare, among(hop.name, gone, false))
      : anyOf(bare, among(hop.name, gone, true));
  }

  /** The deleted records that the relation points at. */
  private async deletedAt({ entity, deletedScope }: Scope, { name }: Hop): Promise<number[]> {
    const query = {
      filters: [where(`${name}.deletedAt`, 'is not null')],
      groupBy: [`${name}.id`],
      fields: projectionOfPath(name, { id: true }),
      deletedScope,
      includeDeletedRelations: true,
    };
    const pager: Pager<Group> = {
      page: (window) => this.records.countGroups(entity, query, window),
      keyOf: ({ values }) => idOf(values[name]),
      endsWith: () => Promise.resolve(false),
    };
    const groups = await fillWindow(pager, { limit: MOST_IDS.related + 1, offset: 0 });
    return groups.flatMap(({ values }) => idOf(values[name]) ?? []);
  }
}
