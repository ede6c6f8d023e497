import { idOf, type JsonObject } from '../../base/json.js';
import { where } from '../../platform/filters.js';
import type { ReadContext } from '../call/call-context.js';
import { findRow, type RowQuery } from '../read/read-rows.js';

export type Rows = { entity: string; ids: number[] };

type Reversion = { entity: string; id: number; values: JsonObject };

/** The rows that their old parents would put inside themselves, where no tree would show them. */
export async function loopingIds(
  context: ReadContext,
  entity: string,
  reversions: Reversion[],
): Promise<number[]> {
  const moving = reversions.filter(({ values }) => 'parent' in values);
  if (moving.length === 0) return [];
  if ((await context.schemas.field(entity, 'parent'))?.relationTarget !== entity) return [];
  const parents = new Map(moving.map(({ id, values }) => [id, idOf(values.parent)]));
  async function parentOf(id: number): Promise<number | undefined> {
    const query: RowQuery = { filters: [where('id', '=', id)], defaults: { parent: { id: true } } };
    if (!parents.has(id)) parents.set(id, idOf((await findRow(context, entity, query))?.parent));
    return parents.get(id);
  }
  const looping: number[] = [];
  for (const { id } of moving) {
    const above = new Set<number>();
    for (let at = await parentOf(id); at !== undefined && !above.has(at); at = await parentOf(at))
      above.add(at);
    if (above.has(id)) looping.push(id);
  }
  return looping;
}
