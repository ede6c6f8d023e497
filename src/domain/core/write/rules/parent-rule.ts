import { SuppaError, unlessRefused } from '../../../base/errors.js';
import { idOf } from '../../../base/json.js';
import { where } from '../../../platform/filters.js';
import type { ReadContext } from '../../call/call-context.js';
import { findRow, type RowQuery } from '../../read/read-rows.js';

/** A task inside a loop has no top-level ancestor, so no tree of tasks would show it. */
export async function refuseParentLoop(
  context: ReadContext,
  taskId: number,
  parentId: number | undefined,
): Promise<void> {
  const seen = new Set<number>();
  for (let id = parentId; id !== undefined && !seen.has(id);) {
    if (id === taskId) {
      throw new SuppaError(
        'conflict',
        `With the parent ${parentId}, task ${taskId} would be a subtask of itself.`,
        'Choose a parent that is neither this task nor one of its subtasks.',
      );
    }
    seen.add(id);
    const query: RowQuery = { filters: [where('id', '=', id)], defaults: { parent: { id: true } } };
    id = idOf((await unlessRefused(findRow(context, 'Tasks', query)))?.parent);
  }
}
