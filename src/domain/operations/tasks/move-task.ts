import { invalidArgument } from '../../base/errors.js';
import { recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { taskArguments, taskId } from './task-names.js';
import { stageArgument, stageId } from './task-values.js';
import { planTaskUpdate } from './update-task.js';

export const moveTask = defineOperation({
  name: 'move_task',
  summary: 'Move a task to another stage of its workflow.',
  toolset: 'tasks',
  effect: 'change',
  gate: 'confirm',
  keywords: 'reopen stage status етап статус відновити',
  positional: ['task_id', 'stage'],
  example: { task_id: 1, stage: 'Review' },
  input: { ...taskArguments, stage_id: recordId.optional(), stage: stageArgument },
  async plan(args, context) {
    const id = await taskId(context, args);
    const stage = await stageId(context, args, id);
    if (stage === undefined) {
      throw invalidArgument('move_task needs a stage.', 'Give stage (a name) or stage_id.');
    }
    return planTaskUpdate(context, id, { stage });
  },
});
