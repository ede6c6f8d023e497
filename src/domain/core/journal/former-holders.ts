import { idsIn, type JsonObject } from '../../base/json.js';
import { where } from '../../platform/filters.js';
import type { BeforeImage } from '../../ports/journal.js';
import type { ReadContext } from '../call/call-context.js';
import { readRows } from '../read/read-rows.js';

/**
 * A row has one holder, so listing it in a one-to-many field takes it from another record. These
 * images give it back. `taker` is missing for new records.
 */
export async function formerHolders(
  context: ReadContext,
  entity: string,
  rows: JsonObject[],
  taker?: number,
): Promise<BeforeImage[]> {
  const listsRows = (row: JsonObject): boolean => Object.values(row).some(Array.isArray);
  const { fields } = rows.some(listsRows) ? await context.schemas.of(entity) : { fields: [] };
  const images = fields
    .filter(({ type }) => type === 'one-to-many')
    .map(({ name }) =>
      holdersOf(
        context,
        entity,
        name,
        rows.flatMap((row) => idsIn(row[name])),
      ),
    );
  return (await Promise.all(images)).flat().filter(({ id }) => id !== taker);
}

async function holdersOf(
  context: ReadContext,
  entity: string,
  field: string,
  taken: number[],
): Promise<Extract<BeforeImage, { kind: 'update' }>[]> {
  if (taken.length === 0) return [];
  const holders = await readRows(
    context,
    entity,
    {
      filters: [where(`${field}.id`, 'in', taken)],
      defaults: { [field]: { id: true } },
      includeDeletedRelations: true,
    },
    { limit: Infinity, offset: 0 },
  );
  const listing = (ids: number[]): JsonObject => ({ [field]: ids.map((id) => ({ id })) });
  return holders.map((holder) => ({
    kind: 'update',
    entity,
    id: holder.id,
    before: listing(idsIn(holder[field])),
    after: listing(idsIn(holder[field]).filter((id) => !taken.includes(id))),
  }));
}
