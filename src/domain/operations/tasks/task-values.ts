import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { entriesOf, idOf, type JsonObject } from '../../base/json.js';
import { endOf } from '../../base/time/calendar.js';
import { jsonObject, recordId, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import { findByName } from '../../core/read/find-by-name.js';
import { resolveId } from '../../core/read/name-or-id.js';
import { TASK_TYPES } from '../../core/read/nameables.js';
import { findStage, placeOf } from '../../core/read/stages.js';
import { assigneeArgument, assigneeId, projectArgument, projectId } from './task-names.js';

export const stageArgument = shortText.optional().describe("A stage's name");

export const taskValueArguments = {
  description: z.string().optional().describe('Plain text or HTML'),
  assigned_to_id: recordId.optional(),
  project_id: recordId.optional(),
  workflow_id: recordId.optional(),
  stage_id: recordId.optional(),
  type_id: recordId.optional(),
  priority_id: recordId.optional(),
  deadline: shortText
    .optional()
    .describe('tomorrow, friday, +3d, +2h, a date or an ISO time. A day means its end'),
  assignee: assigneeArgument,
  project: projectArgument,
  stage: stageArgument,
  type: shortText.optional().describe("A task type's title"),
  priority: shortText.optional().describe('Its value or title, such as high'),
  fields_json: jsonObject
    .optional()
    .describe('Other fields. A to-many field takes {"add":[…],"remove":[…]}, as in watchers'),
};

export type TaskValueArguments = Arguments<typeof taskValueArguments>;

/** Joins values from several arguments, of which none may silently override another. */
export function joinValues(...parts: JsonObject[]): JsonObject {
  const entries = parts.flatMap(entriesOf);
  const twice = entries.find(([name], at) => entries.findIndex(([other]) => other === name) < at);
  if (!twice) return Object.fromEntries(entries);
  throw invalidArgument(`Two arguments set the field ${twice[0]}.`, 'Give it only once.');
}

export function stageId(
  context: ReadContext,
  args: Pick<TaskValueArguments, 'stage' | 'stage_id' | 'workflow_id' | 'fields_json'>,
  taskId: number | undefined,
): Promise<number | undefined> {
  return resolveId({ what: 'stage', name: args.stage, id: args.stage_id }, async (name) => {
    const given = args.workflow_id ?? idOf(args.fields_json?.workflow);
    const now =
      given === undefined && taskId !== undefined ? await placeOf(context, taskId) : undefined;
    return findStage(context, name, given ?? now?.workflowId);
  });
}

/** The fields that these arguments set. `taskId` is missing for a new task. */
export async function taskValues(
  context: ReadContext,
  args: TaskValueArguments,
  taskId?: number,
): Promise<JsonObject> {
  const deadline = args.deadline && endOf(context.calendar.read(args.deadline, 'deadline'));
  const [assignedTo, project, stage, type] = await Promise.all([
    assigneeId(context, args),
    projectId(context, args),
    stageId(context, args, taskId),
    resolveId({ what: 'type', name: args.type, id: args.type_id }, (name) =>
      findByName(context, TASK_TYPES, name, 'type'),
    ),
  ]);
  return joinValues(
    { htmlDescription: args.description, deadline, assignedTo, project, stage, type },
    { workflow: args.workflow_id, priority: args.priority },
    { priority: args.priority_id && { id: args.priority_id } },
    args.fields_json ?? {},
  );
}
