import { inRequests } from '../../base/batches.js';
import { idOf, textAt, type JsonObject } from '../../base/json.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Steps } from '../../core/call/plan.js';
import { withoutLiveMarks } from '../../core/trimming/live-relations.js';
import { pairedWithMade } from '../../core/write/made-rows.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { TASK_SUMMARY, taskPresenter } from './task-shape.js';

export const MOST_TASKS = 500;

export interface TaskDraft {
  values: JsonObject;
  subtasks: TaskDraft[];
}

const RETURNING: Projection = { ...TASK_SUMMARY, parent: { id: true } };

function markOf({ title, parent, assignedTo, project, deadline }: JsonObject): string {
  return JSON.stringify([
    title,
    idOf(parent),
    idOf(assignedTo),
    idOf(project),
    Date.parse(textAt(deadline) ?? ''),
  ]);
}

async function* insertLevel(level: TaskDraft[]): Steps<Row[]> {
  const made: Row[] = [];
  for (const some of inRequests(level, ({ values }) => values)) {
    const rows = yield {
      kind: 'insert',
      entity: 'Tasks',
      rows: some.map(({ values }) => values),
      returning: RETURNING,
    };
    made.push(...pairedWithMade(some, rows, ({ values }) => values, markOf).map(([, row]) => row));
  }
  const next = level.flatMap(({ subtasks }, at) =>
    subtasks.map((draft) => ({
      ...draft,
      values: { ...draft.values, parent: { id: made[at]?.id } },
    })),
  );
  return next.length > 0 ? [...made, ...(yield* insertLevel(next))] : made;
}

/** A request for each depth. The rows come back depth by depth, each in the order of its drafts. */
export async function* insertTasks(context: ReadContext, drafts: TaskDraft[]): Steps<Row[]> {
  return (yield* insertLevel(drafts)).map((row) =>
    taskPresenter(context)(withoutLiveMarks(row, RETURNING)),
  );
}
