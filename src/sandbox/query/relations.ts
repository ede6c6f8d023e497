import type { Field } from '../schema/model.js';
import { targetOf } from '../schema/model.js';
import type { Row, Table } from '../store/table.js';
import { idsIn } from '../store/table.js';
import type { Session } from '../store/tenant.js';

export interface Reader extends Session {
  includeDeletedRelations?: boolean | undefined;
}

export interface Relation {
  target: Table;
  one: (row: Row) => Row | undefined;
  many: (row: Row) => Row[];
}

/** How to follow a field to the rows it points at; undefined for a field that is no relation. */
export function relationOf(reader: Reader, field: Field): Relation | undefined {
  const targetName = targetOf(field);
  if (targetName === undefined) return undefined;
  const target = reader.tenant.table(targetName);
  const { name, inverse } = field;
  // Described: deleted custom values still show, unless the flag is sent as false.
  const showsDeleted =
    reader.includeDeletedRelations ?? field.isEnvelope ?? reader.tenant.speaks('deleted-relations');
  const find = (id: unknown): Row | undefined =>
    showsDeleted ? target.get(id) : target.getLive(id);
  const ids = (row: Row): number[] =>
    inverse === undefined
      ? idsIn(row[name])
      : target.referringTo(inverse, row.id).map(({ id }) => id);
  return {
    target,
    one: (row) => find(row[name]),
    many: (row) =>
      ids(row)
        .map(find)
        .filter((related) => related !== undefined),
  };
}
