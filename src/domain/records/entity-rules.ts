import { idOf, type JsonObject } from '../json.js';
import type { CallContext } from '../operation/call-context.js';
import { refuseParentLoop } from '../tasks/parent-rule.js';
import { alignStage } from '../tasks/stage-rule.js';

/**
 * Rules that the platform leaves to its clients, applied whichever tool writes the entity. Gives
 * further values to write, or refuses. `id` is missing for a new record.
 */
export async function impliedValues(
  context: CallContext,
  entity: string,
  values: JsonObject,
  id?: number,
): Promise<JsonObject> {
  if (entity !== 'Tasks') return {};
  if (id !== undefined) await refuseParentLoop(context, id, idOf(values.parent));
  return alignStage(context, values, id);
}
