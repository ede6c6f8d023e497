import { idsIn, type JsonObject } from '../../base/json.js';
import type { Schemas } from '../schemas/schemas.js';

/** How many rows a write takes into its one-to-many fields or drops from them. Each is rewritten. */
export async function movedRows(
  schemas: Schemas,
  entity: string,
  changes: { values: JsonObject; before?: JsonObject }[],
): Promise<number> {
  let moved = 0;
  for (const { values, before = {} } of changes) {
    for (const name of Object.keys(values)) {
      const [old, next] = [new Set(idsIn(before[name])), new Set(idsIn(values[name]))];
      const differing = [...old, ...next].filter((id) => old.has(id) !== next.has(id)).length;
      if (differing > 0 && (await schemas.field(entity, name))?.type === 'one-to-many')
        moved += differing;
    }
  }
  return moved;
}
