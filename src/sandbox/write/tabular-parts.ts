import type { Row, Table } from '../store/table.js';
import type { Tenant } from '../store/tenant.js';

/** For each tabular part of a table: the live rows of these owners, and the field that names the owner. */
export function livePartsOf(
  tenant: Tenant,
  { entity }: Table,
  owners: Row[],
): { part: Table; inverse: string; rows: Row[] }[] {
  return [...entity.fields.values()].flatMap(({ inverse, relationTarget }) => {
    if (inverse === undefined || !relationTarget) return [];
    const part = tenant.table(relationTarget);
    if (part.entity.parentEntity !== entity.name) return [];
    const rows = owners.flatMap(({ id }) => part.referringTo(inverse, id));
    return { part, inverse, rows: rows.filter(({ deletedAt }) => deletedAt === null) };
  });
}
