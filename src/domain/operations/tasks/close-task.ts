import { SuppaError } from '../../base/errors.js';
import { idOf, type JsonObject } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { someText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { getRow } from '../../core/read/read-rows.js';
import { COMPLETED, isClosed, nameStages, stagesOf, statusOf } from '../../core/read/stages.js';
import { defaultWorkflow, lineageOf } from '../../core/write/rules/new-task-rule.js';
import type { Row } from '../../ports/records-api.js';
import { taskArguments, taskId } from './task-names.js';
import { planTaskUpdate } from './update-task.js';

/**
 * The values that close a task, and the completed stages of its workflow. A task with none takes
 * the workflow that it would take if it were new. `label` names it in an error.
 */
export async function closingOf(
  context: ReadContext,
  label: string,
  task: Row,
): Promise<{ values: JsonObject; completed: Row[] }> {
  const own = idOf(task.workflow);
  const workflowId = own ?? (await defaultWorkflow(context, lineageOf(task)));
  if (workflowId === undefined)
    throw new SuppaError(
      'conflict',
      `${label} has no workflow, so it has no completed stage.`,
      'Pick a completed stage from list_workflows, and give it to move_task.',
    );
  const stages = await stagesOf(context, workflowId);
  const completed = stages.filter((stage) => statusOf(stage) === COMPLETED);
  const chosen = completed.find(({ id }) => id === idOf(task.stage)) ?? completed[0];
  const joined = own === undefined && { workflow: { id: workflowId } };
  if (chosen) return { values: { stage: { id: chosen.id }, ...joined }, completed };
  throw new SuppaError(
    'conflict',
    `${label} is in a workflow that has no completed stage.`,
    `Use move_task with one of: ${nameStages(stages)}.`,
  );
}

export const closeTask = defineOperation({
  name: 'close_task',
  summary: 'Close a task by moving it to the completed stage of its workflow.',
  toolset: 'tasks',
  effect: 'change',
  gate: 'confirm',
  example: { task_id: 1 },
  positional: ['task_id'],
  input: { ...taskArguments, result: someText.optional().describe('What came of it') },
  async plan({ result, ...args }, context) {
    const task_id = await taskId(context, args);
    await context.claim('Tasks', [task_id]);
    const task = await getRow(context, 'Tasks', task_id, {
      defaults: {
        closedAt: true,
        project: { id: true },
        workflow: { id: true },
        stage: { id: true, status: { value: true } },
      },
    });
    const outcome: JsonObject = result === undefined ? {} : { resultText: result };
    if (isClosed(task)) {
      context.note(
        forPerson(
          'not_applied',
          `Task ${task_id} was already closed, and stays in its stage.`,
          `Задачу ${task_id} уже закрито, тож її етап не зміниться.`,
        ),
      );
      return planTaskUpdate(context, task_id, { stage: idOf(task.stage) ?? null, ...outcome });
    }
    const { values, completed } = await closingOf(context, `Task ${task_id}`, task);
    if (completed.length > 1) {
      context.note(
        forPerson(
          'interpreted',
          `The first of ${nameStages(completed)} was chosen; move_task takes another.`,
          `Вибрано перший з етапів ${nameStages(completed)}. Інший можна задати через move_task.`,
        ),
      );
    }
    return planTaskUpdate(context, task_id, { ...values, ...outcome });
  },
});
