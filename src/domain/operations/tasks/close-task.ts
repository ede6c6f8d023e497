import { SuppaError } from '../../base/errors.js';
import { idOf, type JsonObject } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { someText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { getRow } from '../../core/read/read-rows.js';
import { COMPLETED, isClosed, nameStages, stagesOf, statusOf } from '../../core/read/stages.js';
import type { Row } from '../../ports/records-api.js';
import { taskArguments, taskId } from './task-names.js';
import { planTaskUpdate } from './update-task.js';

/** The completed stages of a task's workflow, and the one that closes it. `task` names it in an error. */
export async function completedStages(
  context: ReadContext,
  task: string,
  { workflowId, stageId }: Record<'workflowId' | 'stageId', number | undefined>,
): Promise<{ chosen: Row; all: Row[] }> {
  if (workflowId === undefined)
    throw new SuppaError(
      'conflict',
      `${task} has no workflow, so it has no completed stage.`,
      'Pick a completed stage from list_workflows, and give it to move_task.',
    );
  const stages = await stagesOf(context, workflowId);
  const all = stages.filter((stage) => statusOf(stage) === COMPLETED);
  const chosen = all.find(({ id }) => id === stageId) ?? all[0];
  if (chosen) return { chosen, all };
  throw new SuppaError(
    'conflict',
    `${task} is in a workflow that has no completed stage.`,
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
        workflow: { id: true },
        stage: { id: true, status: { value: true } },
      },
    });
    const outcome: JsonObject = result === undefined ? {} : { resultText: result };
    const place = { workflowId: idOf(task.workflow), stageId: idOf(task.stage) };
    if (isClosed(task)) {
      context.note(
        forPerson(
          'not_applied',
          `Task ${task_id} was already closed, and stays in its stage.`,
          `Задачу ${task_id} уже закрито, тож її етап не зміниться.`,
        ),
      );
      return planTaskUpdate(context, task_id, { stage: place.stageId ?? null, ...outcome });
    }
    const { chosen: stage, all: completed } = await completedStages(
      context,
      `Task ${task_id}`,
      place,
    );
    if (completed.length > 1) {
      context.note(
        forPerson(
          'interpreted',
          `The first of ${nameStages(completed)} was chosen; move_task takes another.`,
          `Вибрано перший з етапів ${nameStages(completed)}. Інший можна задати через move_task.`,
        ),
      );
    }
    return planTaskUpdate(context, task_id, { stage: stage.id, ...outcome });
  },
});
