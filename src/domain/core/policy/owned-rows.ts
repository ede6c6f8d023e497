import { inBatches } from '../../base/batches.js';
import { idOf, textAt, type JsonObject } from '../../base/json.js';
import { includesName } from '../../base/text/names.js';
import { FORMS } from '../../platform/entity-names.js';
import { valuesTableOf } from '../../platform/field-kinds.js';
import { anyOf, where, type Filter } from '../../platform/filters.js';
import { withTieBreak } from '../../platform/order.js';
import type { Query, RecordReader } from '../../ports/records-api.js';
import { searchWindow } from '../read/paging.js';
import type { Schemas } from '../schemas/schemas.js';

const IDS_IN_A_READ = 500;

/** Each row of these tables belongs to the entity that its `entity` field names, if it names one. */
export const hasOwnedRows = (table: string): boolean => includesName([FORMS, 'Enums'], table);

/** Keeps the rows that have no owner, and those whose owner is, or is not, one of these. */
export function ownerFilter(comparator: 'in' | 'not in', entities: string[]): Filter {
  const ownerless = where('entity', 'is null');
  // The values of a custom enum field may belong to a table that the list of entities leaves out.
  const names = [...new Set(entities.flatMap((name) => [name, valuesTableOf(name)]))];
  return names.length > 0 ? anyOf(ownerless, where('entity.name', comparator, names)) : ownerless;
}

/** Tells whose a form or an enum value is. */
export class RowOwners {
  constructor(
    private readonly schemas: Schemas,
    private readonly records: RecordReader,
  ) {}

  /** The entities that own the stored rows, and those that the new values would give them to. */
  async of(table: string, ids: number[], values: JsonObject[]): Promise<string[]> {
    if (!hasOwnedRows(table)) return [];
    const owners: string[] = [];
    for (const some of inBatches(ids, IDS_IN_A_READ))
      owners.push(...(await this.ofStored(table, some)));
    for (const id of new Set(values.flatMap(({ entity }) => idOf(entity) ?? [])))
      owners.push(await this.nameOf(id));
    return [...new Set(owners)];
  }

  /** An entity that the tenant does not list gets a name that no list allows. */
  async nameOf(entityId: number): Promise<string> {
    const find = async (fresh: boolean): Promise<string | undefined> =>
      (await this.schemas.entities({ fresh })).find(({ id }) => id === entityId)?.name;
    return (await find(false)) ?? (await find(true)) ?? `entity ${entityId}`;
  }

  private async ofStored(table: string, ids: number[]): Promise<string[]> {
    const query: Query = {
      filters: [where('id', 'in', ids)],
      fields: { entity: { id: true, name: true } },
      order: withTieBreak(),
      deletedScope: 'all',
    };
    const rows = await searchWindow(this.records, table, query, { limit: ids.length, offset: 0 });
    const owners = rows.flatMap(({ entity }) => {
      const id = idOf(entity);
      return id === undefined ? [] : [Promise.resolve(textAt(entity, 'name') ?? this.nameOf(id))];
    });
    return Promise.all(owners);
  }
}
