import { recordId, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import { findByName } from '../../core/read/find-by-name.js';
import { resolveId, subjectId, titleArgument } from '../../core/read/name-or-id.js';
import { PROJECTS, TASKS } from '../../core/read/nameables.js';
import { findUser } from '../../core/read/related-records.js';

export const assigneeArgument = shortText.optional().describe('A name (and position), or "me"');
export const projectArgument = shortText.optional().describe("A project's title");

export const taskArguments = { task_id: recordId.optional(), task: titleArgument };

export const taskId = (
  context: ReadContext,
  { task, task_id }: Arguments<typeof taskArguments>,
): Promise<number> => subjectId(context, TASKS, { what: 'task', name: task, id: task_id });

export function assigneeId(
  context: ReadContext,
  args: { assignee?: string | undefined; assigned_to_id?: number | undefined },
): Promise<number | undefined> {
  return resolveId({ what: 'assignee', name: args.assignee, id: args.assigned_to_id }, (name) =>
    findUser(context, name, 'assignee'),
  );
}

export function projectId(
  context: ReadContext,
  args: { project?: string | undefined; project_id?: number | undefined },
): Promise<number | undefined> {
  return resolveId({ what: 'project', name: args.project, id: args.project_id }, (name) =>
    findByName(context, PROJECTS, name, 'project'),
  );
}
