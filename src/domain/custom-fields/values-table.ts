import { idOf, valueAt } from '../json.js';
import type { CallContext } from '../operation/call-context.js';
import type { RowQuery } from '../query/read-rows.js';
import { getRow } from '../query/read-rows.js';
import { ENVELOPE, valuesTableOf } from '../schema/field-kinds.js';

/** The platform keeps its own values tables out of the list, so a listed one is the tenant's. */
export async function ownerOfValuesTable(
  { schemas }: CallContext,
  table: string,
): Promise<string | undefined> {
  const names = (await schemas.entities()).map(({ name }) => name);
  return names.includes(table) ? undefined : names.find((name) => valuesTableOf(name) === table);
}

/** The platform deletes this row along with its record, but does not restore it. */
export async function deletedValuesRow(
  context: CallContext,
  owner: string,
  id: number,
): Promise<{ entity: string; id: number } | undefined> {
  const entity = valuesTableOf(owner);
  if (
    !(await context.schemas.of(owner)).options.customFields ||
    (await ownerOfValuesTable(context, entity)) === undefined
  )
    return undefined;
  const query: RowQuery = {
    defaults: { [ENVELOPE]: { id: true, deletedAt: true } },
    deletedScope: 'all',
    includeDeletedRelations: true,
  };
  const values = (await getRow(context, owner, id, query))[ENVELOPE];
  const rowId = idOf(values);
  return rowId !== undefined && valueAt(values, 'deletedAt') != null
    ? { entity, id: rowId }
    : undefined;
}
