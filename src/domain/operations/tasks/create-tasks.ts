import * as z from 'zod';
import { inRequests } from '../../base/batches.js';
import { atPlace, invalidArgument } from '../../base/errors.js';
import { idOf, objectOr, textAt, valueAt, type Json, type JsonObject } from '../../base/json.js';
import { argumentSpecs } from '../../core/call/argument-specs.js';
import { jsonValue, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { checkArguments, defineOperation } from '../../core/call/define-operation.js';
import type { Steps } from '../../core/call/plan.js';
import { readArguments } from '../../core/call/read-arguments.js';
import { withoutLiveMarks } from '../../core/trimming/live-relations.js';
import { pairedWithMade } from '../../core/write/made-rows.js';
import { newRow } from '../../core/write/plan-create.js';
import { lineageOf, type Lineage } from '../../core/write/rules/new-task-rule.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { createTask } from './create-task.js';
import { newTaskArguments, newTaskValues, type NewTask } from './new-task.js';
import { TASK_SUMMARY, taskPresenter } from './task-shape.js';

const MOST_TASKS = 500;

interface Draft {
  values: JsonObject;
  subtasks: Draft[];
}

type Defaults = Pick<NewTask, 'project' | 'assignee'>;

const RETURNING: Projection = { ...TASK_SUMMARY, parent: { id: true } };

function readTask({ subtasks, ...given }: JsonObject, defaults: Defaults): NewTask {
  const task = checkArguments(
    z.object(newTaskArguments),
    readArguments(given, argumentSpecs(createTask)),
  );
  const own = task.fields_json ?? {};
  const hasProject =
    (task.project ?? task.project_id ?? task.parent_id ?? own.project) !== undefined;
  const hasAssignee = (task.assignee ?? task.assigned_to_id ?? own.assignedTo) !== undefined;
  return {
    ...task,
    ...(!hasProject && { project: defaults.project }),
    ...(!hasAssignee && { assignee: defaults.assignee }),
  };
}

/** Checks every task, and names the one that is wrong by its place. */
async function draftsOf(
  context: ReadContext,
  given: Json,
  place: string,
  defaults: Defaults,
  parent?: Lineage,
): Promise<Draft[]> {
  const drafts: Draft[] = [];
  for (const [at, item] of [given].flat().entries()) {
    const task = typeof item === 'string' ? { title: item } : objectOr(item);
    const values = await atPlace(`${place}[${at}]`, async () => {
      const args = readTask(task, defaults);
      if (parent && args.parent_id !== undefined)
        throw invalidArgument('A subtask takes no parent_id.', 'Leave it out.');
      return newRow(context, 'Tasks', await newTaskValues(context, args, parent));
    });
    const subtasks = await draftsOf(
      context,
      task.subtasks ?? [],
      `${place}[${at}].subtasks`,
      { ...defaults, project: undefined },
      lineageOf(values),
    );
    drafts.push({ values, subtasks });
  }
  return drafts;
}

const countIn = (given: Json | undefined): number =>
  [given ?? []]
    .flat()
    .reduce<number>((sum, task) => sum + 1 + countIn(valueAt(task, 'subtasks')), 0);

function markOf({ title, parent, assignedTo, project, deadline }: JsonObject): string {
  return JSON.stringify([
    title,
    idOf(parent),
    idOf(assignedTo),
    idOf(project),
    Date.parse(textAt(deadline) ?? ''),
  ]);
}

async function* insertLevel(level: Draft[]): Steps<Row[]> {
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

export const createTasks = defineOperation({
  name: 'create_tasks',
  summary: 'Create many tasks with their subtasks, as one change.',
  toolset: 'tasks',
  effect: 'create',
  keywords: 'several many batch plan meeting notes кілька багато підзадачі',
  example: { tasks_json: '[{"title":"Launch","subtasks":[{"title":"Draft"}]}]' },
  input: {
    tasks_json: jsonValue.describe('[{the arguments of create_task, subtasks: […]}]'),
    project: shortText.optional().describe('For those that name none'),
    assignee: shortText.optional(),
  },
  async plan({ tasks_json: given, ...defaults }, context) {
    const count = countIn(given);
    if (count === 0 || count > MOST_TASKS)
      throw invalidArgument(`tasks_json has ${count} tasks.`, `Give from 1 to ${MOST_TASKS}.`);
    const drafts = await draftsOf(context, given, 'tasks_json', defaults);
    return {
      target: { entity: 'Tasks', id: null, title: `${count} new tasks` },
      async *steps() {
        return (yield* insertLevel(drafts)).map((row) =>
          taskPresenter(context)(withoutLiveMarks(row, RETURNING)),
        );
      },
    };
  },
});
