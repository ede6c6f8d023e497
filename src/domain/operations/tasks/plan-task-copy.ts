import { inRequests } from '../../base/batches.js';
import { invalidArgument } from '../../base/errors.js';
import { idOf, idsIn, isBlank, textAt, type JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { DAY_MS } from '../../base/time/daily-offsets.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { onlyRow, type Plan, type Steps } from '../../core/call/plan.js';
import { entitySlots } from '../../core/read/entity-slots.js';
import { getRow } from '../../core/read/read-rows.js';
import { checklistsOf, isHistory } from '../../core/read/responsible.js';
import { scanRows } from '../../core/read/scan.js';
import { ownSlot, rowOf, slotProjection, valueIn, type Slot } from '../../core/read/slots.js';
import { stagesOf } from '../../core/read/stages.js';
import { defaultWorkflow } from '../../core/write/rules/new-task-rule.js';
import { writableValue } from '../../core/write/same-value.js';
import { isDateOnly, isFarSide, isTime, targetOf } from '../../platform/field-kinds.js';
import { where } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { insertTasks, MOST_TASKS, type TaskDraft } from './insert-tasks.js';
import { assigneeId, projectId } from './task-names.js';

export interface TaskCopy {
  task_id: number;
  title?: string | undefined;
  start?: string | undefined;
  assignee?: string | undefined;
  project?: string | undefined;
}

/** What happened to the task, as against what it asks for. */
const STAYS_BEHIND = /^(closedAt|resultText|spentTime.*|externalId|parent|stage)$/;

type Shift = (instant: string) => string;

const isCopied = (slot: Slot): boolean =>
  !isHistory(slot) &&
  !STAYS_BEHIND.test(slot.name) &&
  !slot.field.definition.unique &&
  targetOf(slot.field) !== 'Files';

/** Only the values that are set, in stored form. */
function valuesOf(row: Row, slots: Slot[], shift: Shift | undefined): JsonObject {
  const filled = slots.filter((slot) => !isBlank(valueIn(row, slot)));
  return rowOf(filled, (slot) => {
    const [{ field }, value] = [slot, valueIn(row, slot)];
    if (targetOf(field) !== undefined)
      return Array.isArray(value) ? idsIn(value).map((id) => ({ id })) : { id: idOf(value) };
    if (!shift || !isTime(field) || typeof value !== 'string') return writableValue(field, value);
    return isDateOnly(field) ? shift(`${value.slice(0, 10)}T12:00:00Z`).slice(0, 10) : shift(value);
  });
}

/** Depth by depth, and in each by parent. */
async function treeOf(context: ReadContext, id: number, slots: Slot[]): Promise<Row[]> {
  const fields: Projection = { ...(await slotProjection(context, slots)), parent: { id: true } };
  const tasks = [await getRow(context, 'Tasks', id, { defaults: fields })];
  for (let level = [...tasks]; level.length > 0;) {
    const [parents, found] = [idsIn(level), new Array<Row>()];
    for await (const rows of scanRows(context, 'Tasks', {
      fields,
      filters: [where('parent.id', 'in', parents)],
    }))
      found.push(...rows);
    level = parents.flatMap((parent) =>
      found.filter((task) => idOf(task.parent) === parent && task.id !== id),
    );
    if (tasks.push(...level) > MOST_TASKS)
      throw invalidArgument(
        `The task has over ${MOST_TASKS} subtasks.`,
        'Copy its subtasks one at a time.',
      );
  }
  return tasks;
}

function shiftTo(
  { calendar }: ReadContext,
  tasks: Row[],
  start: string | undefined,
): Shift | undefined {
  if (start === undefined) return undefined;
  const deadlines = tasks.flatMap(({ deadline }) =>
    typeof deadline === 'string' ? Date.parse(deadline) : [],
  );
  if (deadlines.length === 0)
    throw invalidArgument(
      'start moves deadlines, and neither the task nor a subtask has one.',
      'Leave start out, and give the copy a deadline with update_task.',
    );
  const dayOf = (ms: number): number => Math.floor(calendar.wallClock(ms) / DAY_MS);
  const days =
    dayOf(calendar.read(start, 'start').start.toMillis()) - dayOf(Math.min(...deadlines));
  return calendar.shifter(`${days}d`, 'start');
}

async function firstStage(context: ReadContext, workflow: number | undefined): Promise<JsonObject> {
  const [stage] = workflow === undefined ? [] : await stagesOf(context, workflow);
  return stage ? { workflow: { id: workflow }, stage: { id: stage.id } } : {};
}

/** Gives how many items it made. */
async function* copyChecklists(
  context: ReadContext,
  copies: Map<number, number | undefined>,
  shift: Shift | undefined,
): Steps<number> {
  const checklists = await checklistsOf(context);
  if (!checklists) return 0;
  const { entity, toTask, tick, fields: all } = checklists;
  const isProgress = ({ name, type }: FieldSchema): boolean =>
    name === tick || (type === 'timestamp' && /done|check|complet|finish|closed/i.test(name));
  const slots = all
    .filter((field) => !isFarSide(field) && !isProgress(field) && field.relationTarget !== entity)
    .map(ownSlot)
    .filter(isCopied);
  const query = {
    fields: await slotProjection(context, slots),
    filters: [where(`${toTask}.id`, 'in', [...copies.keys()])],
  };
  const rows: JsonObject[] = [];
  for await (const items of scanRows(context, entity, query))
    for (const item of items)
      rows.push({
        ...valuesOf(item, slots, shift),
        [toTask]: { id: copies.get(idOf(item[toTask]) ?? 0) },
        ...(tick && { [tick]: false }),
      });
  for (const some of inRequests(rows, (row) => row))
    yield { kind: 'insert', entity, rows: some, returning: {} };
  return rows.length;
}

export async function planTaskCopy(
  context: ReadContext,
  args: TaskCopy,
): Promise<Plan<{ id: number | undefined; tasks: Row[]; checklist_items: number }>> {
  const slots = (await entitySlots(context, 'Tasks')).filter(isCopied);
  const [tasks, assignee, project] = await Promise.all([
    treeOf(context, args.task_id, slots),
    assigneeId(context, args),
    projectId(context, args),
  ]);
  const [[root], shift] = [tasks, shiftTo(context, tasks, args.start)];

  let unassigned = 0;
  async function draftOf(task: Row): Promise<TaskDraft> {
    const values = valuesOf(task, slots, shift);
    // A subtask that is somebody else's part stays theirs.
    if (
      assignee !== undefined &&
      [undefined, idOf(root?.assignedTo)].includes(idOf(task.assignedTo))
    )
      values.assignedTo = { id: assignee };
    if (values.assignedTo === undefined) unassigned += 1;
    if (project !== undefined) values.project = { id: project };
    const workflow =
      idOf(task.workflow) ??
      (await defaultWorkflow(context, { project: idOf(values.project), workflow: undefined }));
    const children = tasks.filter((one) => one !== root && idOf(one.parent) === task.id);
    return {
      values: { ...values, ...(await firstStage(context, workflow)) },
      subtasks: await Promise.all(children.map(draftOf)),
    };
  }

  if (await context.schemas.hides('Tasks'))
    context.note(forAgent('left_out', 'The fields that SUPPA_DENIED_FIELDS hides are not copied.'));
  const draft = await draftOf(onlyRow(tasks));
  if (unassigned > 0)
    context.note(
      forAgent(
        'hint',
        `${unassigned} of the copies have no assignee. A deleted person is not copied.`,
      ),
    );
  const parent = project === undefined ? idOf(root?.parent) : undefined;
  Object.assign(
    draft.values,
    args.title && { title: args.title },
    parent && { parent: { id: parent } },
  );
  return {
    target: { entity: 'Tasks', id: null, title: textAt(draft.values, 'title') ?? null },
    async *steps() {
      const made = yield* insertTasks(context, [draft]);
      const copies = new Map(tasks.map(({ id }, at) => [id, made[at]?.id]));
      return {
        id: made[0]?.id,
        tasks: made,
        checklist_items: yield* copyChecklists(context, copies, shift),
      };
    },
  };
}
