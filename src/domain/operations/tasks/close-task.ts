import { SuppaError } from '../../base/errors.js';
import { recordId } from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { COMPLETED, nameStages, placeOf, stagesOf, statusOf } from '../../core/read/stages.js';
import { planTaskUpdate } from './update-task.js';

export const closeTask = defineOperation({
  name: 'close_task',
  summary: 'Close a task by moving it to the completed stage of its workflow.',
  toolset: 'tasks',
  effect: 'change',
  gate: 'confirm',
  example: { task_id: 1 },
  input: { task_id: recordId },
  async plan({ task_id }, context) {
    const { workflowId, stageId } = await placeOf(context, task_id);
    if (workflowId === undefined) {
      throw new SuppaError(
        'conflict',
        `Task ${task_id} has no workflow, so it has no completed stage.`,
        'Pick a completed stage from list_workflows, and give it to move_task.',
      );
    }
    const stages = await stagesOf(context, workflowId);
    const completed = stages.filter((stage) => statusOf(stage) === COMPLETED);
    const stage = completed.find(({ id }) => id === stageId) ?? completed[0];
    if (!stage) {
      throw new SuppaError(
        'conflict',
        `The workflow of task ${task_id} has no completed stage.`,
        `Use move_task with one of: ${nameStages(stages)}.`,
      );
    }
    if (stage.id === stageId) context.note(`Task ${task_id} was already closed.`);
    else if (completed.length > 1) {
      context.note(`The first of ${nameStages(completed)} was chosen; move_task takes another.`);
    }
    return planTaskUpdate(context, task_id, { stage: stage.id });
  },
});
