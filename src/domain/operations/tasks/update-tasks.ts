import * as z from 'zod';
import { inRequests } from '../../base/batches.js';
import { invalidArgument } from '../../base/errors.js';
import { entriesOf, idOf, idsIn, type JsonObject } from '../../base/json.js';
import { forAgent, forPerson, type Wording } from '../../base/notices.js';
import { idRanges } from '../../base/text/quote.js';
import { jsonObject, recordIds, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation, type Arguments } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { rowsById } from '../../core/read/read-rows.js';
import { findStage, isClosed } from '../../core/read/stages.js';
import { mergeProjections, type Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { planBatchUpdate, sameValues, type Updated } from '../bulk/plan-batch-update.js';
import { selectRows } from '../bulk/select-rows.js';
import { closingOf } from './close-task.js';
import { commentContent, commentValues } from './comment-html.js';
import { assigneeArgument, projectArgument } from './task-names.js';
import { selectionOf } from './task-selection.js';
import { joinValues, stageArgument, taskValues } from './task-values.js';

const MOST_DEADLINES = 50;

type Reported = Updated & { commented?: number; deadlines?: JsonObject[] };

const PLACE: Projection = {
  deadline: true,
  project: { id: true },
  workflow: { id: true },
  closedAt: true,
  stage: { id: true, name: true, status: { value: true } },
};

const input = {
  task_ids: recordIds.optional(),
  where_json: jsonObject
    .optional()
    .describe('Filters of search_tasks: {"assignee":"Anna","unfinished":true}'),
  assignee: assigneeArgument,
  project: projectArgument,
  stage: stageArgument,
  priority: shortText.optional(),
  deadline: shortText.optional(),
  shift_deadline: shortText.optional().describe('Such as +3d, -1w, or +3wd for working days'),
  close: z.boolean().optional(),
  comment: commentContent.optional().describe('Added to each task'),
  fields_json: jsonObject.optional(),
};

type Args = Arguments<typeof input>;

async function stageFor(
  context: ReadContext,
  task: Row,
  { stage, close }: Args,
): Promise<JsonObject> {
  if (close && isClosed(task)) return {};
  if (close) return (await closingOf(context, 'It', task)).values;
  return stage === undefined
    ? {}
    : { stage: { id: (await findStage(context, stage, idOf(task.workflow))).id } };
}

function assertOneOfEach({ stage, close, deadline, shift_deadline, fields_json = {} }: Args): void {
  joinValues(
    { stage, deadline },
    { stage: close ? true : undefined, deadline: shift_deadline },
    fields_json,
  );
}

function undatedWarning(ids: number[], losesComment: boolean): Wording[] {
  if (ids.length === 0) return [];
  return [
    forPerson(
      'left_out',
      `Tasks ${idRanges(ids)} have no deadline to shift${losesComment ? ', and so get no comment' : ''}.`,
      `Задачі ${idRanges(ids)} не мають терміну, тож переносити нічого${losesComment ? ', і коментаря в них не буде' : ''}.`,
    ),
  ];
}

/** Nobody will see a new deadline or assignee on a task that stays closed. */
function closedWarning(tasks: Row[], values: JsonObject, args: Args): Wording[] {
  const plansWork = (values.assignedTo ?? values.deadline ?? args.shift_deadline) !== undefined;
  const moves = (values.stage ?? args.stage) !== undefined || args.close === true;
  const ids = idsIn(tasks.filter(isClosed));
  if (!plansWork || moves || ids.length === 0) return [];
  return [
    forPerson(
      'interpreted',
      `Tasks ${idRanges(ids)} are closed, and stay so. Leave them out with "unfinished", or reopen them with stage.`,
      `Задачі ${idRanges(ids)} закриті й такими залишаться. Не вибирайте їх або змініть їхній етап.`,
    ),
  ];
}

/** As the tenant has them now, on the local clock. */
async function deadlinesOf(context: ReadContext, ids: number[]): Promise<JsonObject[]> {
  const tasks = await rowsById(context, 'Tasks', ids.slice(0, MOST_DEADLINES), {
    defaults: { title: true, deadline: true },
  });
  if (ids.length > MOST_DEADLINES)
    context.note(forAgent('more_rows', `deadlines has the first ${MOST_DEADLINES} tasks.`));
  return [...tasks.values()].flatMap(({ id, title, deadline }) =>
    typeof deadline === 'string' ? { id, title, deadline: context.calendar.local(deadline) } : [],
  );
}

export const updateTasks = defineOperation({
  name: 'update_tasks',
  summary:
    'Reassign, move, close or shift the deadlines of many tasks, chosen by ids or by filters.',
  toolset: 'tasks',
  effect: 'change',
  gate: 'confirm',
  keywords:
    'all bulk mass many batch person postpone усі всі масово передати перепризначити перенести дедлайни',
  example: { task_ids: '1,2', shift_deadline: '+3d' },
  input,
  async plan(args, context): Promise<Plan<Reported>> {
    const { assignee, project, priority, deadline, fields_json, stage, shift_deadline } = args;
    assertOneOfEach(args);
    const shift =
      shift_deadline === undefined
        ? undefined
        : context.calendar.shifter(shift_deadline, 'shift_deadline');
    const values = await taskValues(context, {
      assignee,
      project,
      priority,
      deadline,
      fields_json,
    });
    const { fields, ...same } = await sameValues(context, 'Tasks', values);
    const setsNothing = entriesOf(values).length === 0 && stage === undefined && !args.close;
    if (setsNothing && !shift && !args.comment)
      throw invalidArgument('The call changes no field.', 'Give at least one value to change.');
    const selected = await selectRows(
      context,
      'Tasks',
      await selectionOf(context, args),
      mergeProjections(fields, PLACE),
    );
    const undated = shift ? idsIn(selected.rows.filter((task) => task.deadline === null)) : [];
    const plan = await planBatchUpdate(context, {
      ...same,
      selected,
      warnings: [
        ...same.warnings,
        ...undatedWarning(undated, setsNothing && args.comment !== undefined),
        ...closedWarning(selected.rows, values, args),
      ],
      valuesFor: async (task) => ({
        ...(await same.valuesFor(task)),
        ...(await stageFor(context, task, args)),
        ...(shift && typeof task.deadline === 'string' && { deadline: shift(task.deadline) }),
      }),
    });
    const comment =
      args.comment === undefined ? undefined : await commentValues(context, args.comment);
    return {
      ...plan,
      // The same call again would shift the first deadlines twice, or comment twice.
      resumable: plan.resumable === true && !shift && !comment,
      async *steps() {
        const updated = yield* plan.steps();
        // A comment tells of the change, so it would be false on a task that the change passed by.
        const passedBy = new Set([
          ...(updated.failures ?? []).flatMap(({ ids }) => ids),
          ...(setsNothing ? undated : []),
        ]);
        const ids = idsIn(selected.rows).filter((id) => !passedBy.has(id));
        const rows = comment ? ids.map((id) => ({ ...comment, owner: { id } })) : [];
        for (const some of inRequests(rows, (row) => row))
          yield { kind: 'insert', entity: 'TasksComments', rows: some, returning: {} };
        const hasNewDates = (shift ?? deadline) !== undefined && !context.isRehearsal;
        return {
          ...updated,
          ...(comment && { commented: rows.length }),
          ...(hasNewDates && { deadlines: await deadlinesOf(context, ids) }),
        };
      },
    };
  },
});
