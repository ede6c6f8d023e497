import { hasCode, invalidArgument } from '../../base/errors.js';
import { idOf } from '../../base/json.js';
import type { Row } from '../../ports/records-api.js';
import { shortText } from '../call/argument-types.js';
import type { ReadContext } from '../call/call-context.js';
import { findByName, type Nameable } from './find-by-name.js';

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

export const titleArgument = shortText.optional().describe('Or its title');

/** The record that a call is about, which `what` gives by its title, or `what_id` by its id. */
export async function subjectId(
  context: ReadContext,
  kind: Nameable,
  given: NameOrId,
): Promise<number> {
  const { what } = given;
  const id = await resolveId(given, (name) => findByName(context, kind, name, what));
  if (id !== undefined) return id;
  throw invalidArgument(`${what}_id is required.`, `Give ${what}_id, or the title as ${what}.`);
}
