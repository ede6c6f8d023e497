import { idOf, valueAt } from '../../base/json.js';
import { ENVELOPE, valuesTableOf } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { rowsById } from './read-rows.js';

/** The platform keeps its own values tables out of the list, so a listed one is the tenant's. */
export async function ownerOfValuesTable(
  { schemas }: ReadContext,
  table: string,
): Promise<string | undefined> {
  const names = (await schemas.entities()).map(({ name }) => name);
  return names.includes(table) ? undefined : names.find((name) => valuesTableOf(name) === table);
}

/** A record that was restored without its row of custom values still points at it, yet has none. */
export const hasDeadValues = (record: Row): boolean =>
  record.deletedAt == null && valueAt(record, ENVELOPE, 'deletedAt') != null;

/** The platform deletes these rows along with their records, but does not restore them. */
export async function deletedValuesRows(
  context: ReadContext,
  owner: string,
  recordIds: number[],
): Promise<{ entity: string; ids: number[] } | undefined> {
  const entity = valuesTableOf(owner);
  if (
    !(await context.schemas.of(owner)).options.customFields ||
    (await ownerOfValuesTable(context, entity)) === undefined
  )
    return undefined;
  const records = await rowsById(context, owner, recordIds, {
    defaults: { [ENVELOPE]: { id: true, deletedAt: true } },
    deletedScope: 'deleted',
    includeDeletedRelations: true,
  });
  const ids = [...records.values()].flatMap(({ [ENVELOPE]: values }) =>
    valueAt(values, 'deletedAt') == null ? [] : (idOf(values) ?? []),
  );
  return ids.length > 0 ? { entity, ids } : undefined;
}
