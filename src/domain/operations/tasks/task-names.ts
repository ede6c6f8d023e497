import { hasCode, invalidArgument } from '../../base/errors.js';
import { idOf } from '../../base/json.js';
import { shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { findByName } from '../../core/read/find-by-name.js';
import { PROJECTS } from '../../core/read/nameables.js';
import { findUser } from '../../core/read/related-records.js';
import type { Row } from '../../ports/records-api.js';

export const assigneeArgument = shortText.optional().describe('A name, or "me"');
export const projectArgument = shortText.optional().describe("A project's title");

interface NameOrId {
  /** The argument that takes the name. */
  what: string;
  name: string | undefined;
  id: number | undefined;
}

/** Digits are a name first, since a project may be called "2027", and an id if none is called so. */
export async function resolveId(
  { what, name, id }: NameOrId,
  find: (name: string) => Promise<Row>,
): Promise<number | undefined> {
  if (name === undefined) return id;
  if (id !== undefined) {
    throw invalidArgument(`${what} is given both by name and by id.`, 'Give only one of the two.');
  }
  try {
    return (await find(name)).id;
  } catch (error) {
    const digits = idOf(name);
    if (digits !== undefined && hasCode(error, 'not_found')) return digits;
    throw error;
  }
}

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
