import { unlessRefused } from '../../base/errors.js';
import { forPerson } from '../../base/notices.js';
import { ENVELOPE, isToOne, targetOf } from '../../platform/field-kinds.js';
import {
  allOf,
  anyOf,
  conditionsIn,
  where,
  type Condition,
  type Filter,
} from '../../platform/filters.js';
import { withTieBreak } from '../../platform/order.js';
import type {
  Group,
  GroupQuery,
  Query,
  RecordReader,
  Row,
  Selection,
  Window,
} from '../../ports/records-api.js';
import type { CallScope } from '../../ports/suppa-api.js';
import type { Schemas } from '../schemas/schemas.js';
import { searchWindow } from './paging.js';

/** More would not fit a request on a tenant that caps them. */
const MOST_IDS = 1000;

const NO_ROW = where('id', '<', 0);

const matchesEmpty = ({ comparator, value }: Condition): boolean =>
  comparator === 'is null' || comparator === 'empty' || (comparator === '=' && value === null);

/** Whether the filter fails for every row that has nothing at this path. */
function rulesOutEmpty(filter: Filter, path: string): boolean {
  if (!('filters' in filter))
    return `${filter.field}.`.startsWith(`${path}.`) && !matchesEmpty(filter);
  const rulesOut = (member: Filter): boolean => rulesOutEmpty(member, path);
  return filter.operator === 'and' ? filter.filters.some(rulesOut) : filter.filters.every(rulesOut);
}

/** `stage.id = 5` as `stage = {id: 5}`, where the comparison allows it. */
function onRelationItself(relation: string, { comparator, value }: Condition): Filter | undefined {
  if (comparator === 'is null' || comparator === 'is not null') return where(relation, comparator);
  if (comparator === '=' && typeof value === 'number') return where(relation, '=', { id: value });
  const isIdList = Array.isArray(value) && value.every((id) => typeof id === 'number');
  return comparator === 'in' && isIdList
    ? where(
        relation,
        'in',
        value.map((id) => ({ id })),
      )
    : undefined;
}

/**
 * A tenant may join a path such as `stage.name` so that rows with no stage drop out, even where
 * another branch of the filter wants them. Such a path is looked up first, and sent as ids.
 */
class JoinFreeReader implements RecordReader {
  private readonly lookUps = new Map<string, Promise<Row[] | undefined>>();

  constructor(
    private readonly reader: RecordReader,
    private readonly schemas: Schemas,
    private readonly note: CallScope['note'],
  ) {}

  async search(entity: string, query: Query, window: Window): Promise<Row[]> {
    return this.reader.search(entity, await this.rewritten(entity, query), window);
  }

  async count(entity: string, selection: Selection): Promise<number> {
    return this.reader.count(entity, await this.rewritten(entity, selection));
  }

  async countGroups(entity: string, query: GroupQuery, window: Window): Promise<Group[]> {
    return this.reader.countGroups(entity, await this.rewritten(entity, query), window);
  }

  private async rewritten<Some extends Selection>(entity: string, selection: Some): Promise<Some> {
    const { filters = [] } = selection;
    const isAtRisk = ({ field }: Condition): boolean =>
      field.includes('.') &&
      !rulesOutEmpty(allOf(...filters), field.slice(0, field.lastIndexOf('.')));
    if (!conditionsIn(filters).some(isAtRisk)) return selection;
    const rewrite = async (filter: Filter): Promise<Filter> => {
      if ('filters' in filter)
        return { ...filter, filters: await Promise.all(filter.filters.map(rewrite)) };
      return isAtRisk(filter) ? this.withoutJoin(entity, filter) : filter;
    };
    return { ...selection, filters: await Promise.all(filters.map(rewrite)) };
  }

  private async withoutJoin(entity: string, condition: Condition): Promise<Filter> {
    const [relation = '', ...rest] = condition.field.split('.');
    const field = await unlessRefused(this.schemas.field(entity, relation));
    if (!field || !(isToOne(field) || field.type === ENVELOPE)) return condition;
    const [target, inner] = [targetOf(field), { ...condition, field: rest.join('.') }];
    const direct = inner.field === 'id' ? onRelationItself(relation, inner) : undefined;
    if (direct) return direct;
    const rows = target === undefined ? undefined : await this.matching(target, inner);
    if (!rows || rows.length > MOST_IDS) {
      this.note(
        forPerson(
          'assumed',
          `Some tenants drop every row with no ${relation} from a filter on ${condition.field}.`,
          `Фільтр за ${condition.field} може пропустити записи, у яких не заповнено ${relation}.`,
        ),
      );
      return condition;
    }
    const among =
      rows.length === 0
        ? NO_ROW
        : where(
            relation,
            'in',
            rows.map(({ id }) => ({ id })),
          );
    return matchesEmpty(condition) ? anyOf(where(relation, 'is null'), among) : among;
  }

  /** Once for each call, however many pages it reads. */
  private matching(entity: string, condition: Condition): Promise<Row[] | undefined> {
    const key = JSON.stringify([entity, condition]);
    const query = { filters: [condition], fields: {}, order: withTieBreak() };
    const rows =
      this.lookUps.get(key) ??
      unlessRefused(searchWindow(this, entity, query, { limit: MOST_IDS + 1, offset: 0 }));
    this.lookUps.set(key, rows);
    return rows;
  }
}

export function withoutJoins(
  reader: RecordReader,
  schemas: Schemas,
  note: CallScope['note'],
): RecordReader {
  return new JoinFreeReader(reader, schemas, note);
}
