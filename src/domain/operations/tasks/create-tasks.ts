import * as z from 'zod';
import { atPlace, invalidArgument } from '../../base/errors.js';
import { objectOr, valueAt, type Json, type JsonObject } from '../../base/json.js';
import { argumentSpecs } from '../../core/call/argument-specs.js';
import { jsonValue, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { checkArguments, defineOperation } from '../../core/call/define-operation.js';
import { readArguments } from '../../core/call/read-arguments.js';
import { newRow } from '../../core/write/plan-create.js';
import { lineageOf, type Lineage } from '../../core/write/rules/new-task-rule.js';
import { createTask } from './create-task.js';
import { insertTasks, MOST_TASKS, type TaskDraft } from './insert-tasks.js';
import { newTaskArguments, newTaskValues, type NewTask } from './new-task.js';

type Defaults = Pick<NewTask, 'project' | 'assignee'>;

function readTask({ subtasks, ...given }: JsonObject, defaults: Defaults): NewTask {
  const task = checkArguments(
    z.object(newTaskArguments),
    readArguments(
      given,
      argumentSpecs(createTask).filter(({ name }) => name !== 'checklist'),
    ),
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
): Promise<TaskDraft[]> {
  const drafts: TaskDraft[] = [];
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

export const createTasks = defineOperation({
  name: 'create_tasks',
  summary: 'Create many tasks with their subtasks, as one change.',
  toolset: 'tasks',
  effect: 'create',
  keywords: 'several many batch plan meeting notes кілька багато підзадачі',
  example: { tasks_json: '[{"title":"Launch","subtasks":[{"title":"Draft"}]}]' },
  input: {
    tasks_json: jsonValue.describe('[{the arguments of create_task, subtasks: […]}]'),
    project: shortText.optional().describe('The default'),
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
        return yield* insertTasks(context, drafts);
      },
    };
  },
});
