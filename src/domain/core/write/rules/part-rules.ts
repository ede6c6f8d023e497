import { inBatches } from '../../../base/batches.js';
import { unlessRefused } from '../../../base/errors.js';
import { idOf } from '../../../base/json.js';
import { where } from '../../../platform/filters.js';
import type { Row } from '../../../ports/records-api.js';
import type { ReadContext } from '../../call/call-context.js';
import { PAGE_SIZE } from '../../read/paging.js';
import { readRows, rowsById, type RowQuery } from '../../read/read-rows.js';
import { deletionTime } from './page-rules.js';

async function rowsDeletedWith(
  context: ReadContext,
  part: string,
  owners: Map<number, Row>,
): Promise<number[]> {
  const ids: number[] = [];
  for (const some of inBatches([...owners.keys()], PAGE_SIZE)) {
    const query: RowQuery = {
      filters: [where('owner.id', 'in', some)],
      defaults: { owner: { id: true } },
      deletedScope: 'deleted',
      includeDeletedRelations: true,
    };
    for (const row of await readRows(context, part, query, { limit: Infinity, offset: 0 }))
      if (deletionTime(row) >= deletionTime(owners.get(idOf(row.owner) ?? 0))) ids.push(row.id);
  }
  return ids;
}

/** Whether a tenant deletes tabular rows with their record is unknown. Those deleted before it stay so. */
export async function partsDeletedWith(
  context: ReadContext,
  entity: string,
  ids: number[],
): Promise<{ entity: string; ids: number[] }[]> {
  const parts = (await unlessRefused(context.schemas.tabularParts(entity))) ?? [];
  if (parts.length === 0) return [];
  const owners = await rowsById(context, entity, ids, { defaults: {}, deletedScope: 'deleted' });
  const found = parts.map(async ({ name }) => ({
    entity: name,
    ids: await rowsDeletedWith(context, name, owners),
  }));
  return (await Promise.all(found)).filter((rows) => rows.ids.length > 0);
}
