import * as z from 'zod';
import type { JsonObject } from '../../base/json.js';
import { someText } from '../../core/call/argument-types.js';
import type { PlanContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { planUpdate } from '../../core/write/plan-update.js';
import type { Row } from '../../ports/records-api.js';
import { commentContent, commentValues } from './comment-html.js';
import { taskArguments, taskId } from './task-names.js';
import { TASK_SUMMARY, taskPresenter } from './task-shape.js';
import { joinValues, taskValueArguments, taskValues } from './task-values.js';

/** `clear` takes an argument's name as well as a field's. */
const FIELD_OF_ARGUMENT = new Map([
  ['description', 'htmlDescription'],
  ['assignee', 'assignedTo'],
  ['assigned_to_id', 'assignedTo'],
]);

function cleared(names: string[]): JsonObject {
  const fields = names.map((name) => FIELD_OF_ARGUMENT.get(name) ?? name.replace(/_id$/, ''));
  return Object.fromEntries(fields.map((field) => [field, null]));
}

export function planTaskUpdate(
  context: PlanContext,
  id: number,
  values: JsonObject,
): Promise<Plan<Row>> {
  return planUpdate(context, {
    entity: 'Tasks',
    id,
    values,
    answer: TASK_SUMMARY,
    present: taskPresenter(context),
  });
}

export const updateTask = defineOperation({
  name: 'update_task',
  summary: 'Change a task. Only what is given changes.',
  toolset: 'tasks',
  effect: 'change',
  gate: 'confirm',
  keywords:
    'assign reassign assignee priority deadline postpone reschedule tag призначити виконавець пріоритет дедлайн термін перенести відкласти тег',
  example: { task_id: 1, title: 'Renamed' },
  positional: ['task_id'],
  input: {
    ...taskArguments,
    title: someText.optional(),
    ...taskValueArguments,
    clear: z
      .array(z.string())
      .max(100)
      .default([])
      .describe('Fields to empty, as in deadline,assignee'),
    comment: commentContent.optional().describe('Added to it'),
  },
  async plan(args, context): Promise<Plan<Row>> {
    const id = await taskId(context, args);
    const given = await taskValues(context, args, id);
    const values = joinValues({ title: args.title }, given, cleared(args.clear));
    const plan = await planTaskUpdate(context, id, values);
    if (args.comment === undefined) return plan;
    const rows = [{ ...(await commentValues(context, args.comment)), owner: { id } }];
    return {
      ...plan,
      async *steps() {
        const task = yield* plan.steps();
        yield { kind: 'insert', entity: 'TasksComments', rows, returning: {} };
        return task;
      },
    };
  },
});
