import { hasCode, invalidArgument, SuppaError } from '../../base/errors.js';
import { idOf } from '../../base/json.js';
import type { Row } from '../../ports/records-api.js';
import { shortText } from '../call/argument-types.js';
import type { ReadContext } from '../call/call-context.js';
import { findByName, type Nameable } from './find-by-name.js';
import { findRecord } from './find-record.js';

interface NameOrId {
  /** The argument that takes the name. */
  what: string;
  name: string | undefined;
  id: number | undefined;
}

function assertOneWay({ what, name, id }: NameOrId): void {
  if (name !== undefined && id !== undefined)
    throw invalidArgument(`${what} is given both by name and by id.`, 'Give only one of the two.');
}

/** Digits are a name first, since a project may be called "2027", and an id if none is called so. */
export async function resolveId(
  given: NameOrId,
  find: (name: string) => Promise<Row>,
): Promise<number | undefined> {
  const { name, id } = given;
  assertOneWay(given);
  if (name === undefined) return id;
  try {
    return (await find(name)).id;
  } catch (error) {
    const digits = idOf(name);
    if (digits !== undefined && hasCode(error, 'not_found')) return digits;
    throw error;
  }
}

export const titleArgument = shortText.optional().describe('Or its title');

/**
 * The record that a call is about, which `what` gives by its title, or `what_id` by its id. Digits
 * that name nothing are no id here: they may be a code or a task's number.
 */
export async function subjectId(
  context: ReadContext,
  kind: Nameable | { entity: string },
  given: NameOrId,
): Promise<number> {
  const { what, name, id } = given;
  assertOneWay(given);
  if (id !== undefined) return id;
  if (name === undefined)
    throw invalidArgument(`${what}_id is required.`, `Give ${what}_id, or the title as ${what}.`);
  const found =
    'nameField' in kind
      ? findByName(context, kind, name, what)
      : findRecord(context, kind.entity, name, what);
  const row = await found.catch((error: unknown) => {
    if (!hasCode(error, 'not_found') || idOf(name) === undefined) throw error;
    throw new SuppaError('not_found', error.message, `If that is an id, give it as ${what}_id.`);
  });
  return row.id;
}
