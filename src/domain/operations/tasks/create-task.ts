import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan, Write } from '../../core/call/plan.js';
import { checklistsOf } from '../../core/read/responsible.js';
import { titleFieldOf } from '../../core/read/titles.js';
import { planCreate } from '../../core/write/plan-create.js';
import type { Row } from '../../ports/records-api.js';
import { newTaskArguments, newTaskValues } from './new-task.js';
import { TASK_SUMMARY, taskPresenter } from './task-shape.js';

async function checklistWriter(
  context: ReadContext,
  titles: string[],
): Promise<(task: number) => Write> {
  const checklists = await checklistsOf(context);
  const title = checklists && titleFieldOf(await context.schemas.of(checklists.entity));
  if (!checklists || title === undefined)
    throw new SuppaError(
      'unconfirmed',
      "This tenant's schema shows no way to write a checklist.",
      'Put the items in the description, or make them subtasks.',
    );
  const { entity, toTask } = checklists;
  return (id) => ({
    kind: 'insert',
    entity,
    rows: titles.map((text) => ({ [title]: text, [toTask]: { id } })),
    returning: { [title]: true },
  });
}

export const createTask = defineOperation({
  name: 'create_task',
  summary: 'Create a task. Assignee, project, stage, type and priority can be given by name.',
  keywords: 'add checklist items додати чекліст пункти',
  toolset: 'tasks',
  effect: 'create',
  example: { title: 'Sample' },
  input: {
    ...newTaskArguments,
    checklist: z.array(shortText).max(100).optional().describe('Items, or a JSON list'),
  },
  async plan({ checklist = [], ...args }, context): Promise<Plan<Row>> {
    const values = await newTaskValues(context, args);
    const items = checklist.length > 0 ? await checklistWriter(context, checklist) : undefined;
    const plan = await planCreate(context, {
      entity: 'Tasks',
      values,
      answer: TASK_SUMMARY,
      present: taskPresenter(context),
    });
    return {
      ...plan,
      async *steps() {
        const task = yield* plan.steps();
        return items ? { ...task, checklist: yield items(task.id) } : task;
      },
    };
  },
});
