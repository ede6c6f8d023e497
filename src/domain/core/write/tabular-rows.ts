import { inRequests } from '../../base/batches.js';
import { atPlace, invalidArgument } from '../../base/errors.js';
import { entriesOf, isJsonObject, omitKeys, type Json, type JsonObject } from '../../base/json.js';
import { includesName } from '../../base/text/names.js';
import { ENVELOPE, OWNER } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import type { Steps } from '../call/plan.js';
import { titleProjection } from '../read/titles.js';
import { assertComplete, assertLinksExist, assertWithinLimits } from './row-checks.js';
import { assignmentsOf, storedValues } from './stored-values.js';

const MOST_ROWS = 1000;

/** The rows of one tabular part, and the key that they were given under. */
export interface PartRows {
  key: string;
  part: string;
  rows: JsonObject[];
}

const isNewRow = (item: Json): boolean => isJsonObject(item) && !('id' in item);

/** The part that a key names: by its entity, by that less the owner's name, or by the owner's field for it. */
export async function partNamed(
  { schemas }: ReadContext,
  entity: string,
  [key, given]: [string, Json],
): Promise<string | undefined> {
  const field = (await schemas.of(entity)).fields.find(({ name }) => name === key);
  // A list of ids under the field names rows that exist.
  const listsNewRows =
    field?.type === 'one-to-many' && Array.isArray(given) && given.some(isNewRow);
  if (key === ENVELOPE || (field ? !listsNewRows : typeof given !== 'object')) return undefined;
  const names = field ? [field.relationTarget ?? ''] : [key, entity + key];
  return (await schemas.tabularParts(entity)).find(({ name }) => includesName(names, name))?.name;
}

async function checkedRow(context: ReadContext, part: string, given: Json): Promise<JsonObject> {
  if (!isJsonObject(given) || OWNER in given)
    throw invalidArgument(
      `A row is an object of values, without ${OWNER}.`,
      'The new record becomes its owner.',
    );
  const values = await storedValues(context, await assignmentsOf(context, part, given));
  await assertWithinLimits(context, part, values);
  assertComplete(await context.schemas.of(part), { ...values, [OWNER]: true });
  return values;
}

async function checkedRows(
  context: ReadContext,
  part: string,
  [key, given]: [string, Json],
): Promise<JsonObject[]> {
  if (!Array.isArray(given) || given.length > MOST_ROWS)
    throw invalidArgument(
      `${key} is a tabular part, and takes an array of up to ${MOST_ROWS} rows.`,
      'Give [{…}, {…}], or add more rows with import_records.',
    );
  const rows: JsonObject[] = [];
  for (const [at, row] of given.entries())
    rows.push(await atPlace(`${key}[${at}]`, () => checkedRow(context, part, row)));
  await atPlace(key, () => assertLinksExist(context, part, rows));
  return rows;
}

/** Parts a new record's own values from its tabular rows, which it checks, since they are written after it. */
export async function splitParts(
  context: ReadContext,
  entity: string,
  given: JsonObject,
): Promise<{ own: JsonObject; parts: PartRows[] }> {
  const parts: PartRows[] = [];
  for (const entry of entriesOf(given)) {
    const [key] = entry;
    const part = await partNamed(context, entity, entry);
    if (part === undefined) continue;
    const twin = parts.find((other) => other.part === part);
    if (twin) throw invalidArgument(`${twin.key} and ${key} both mean ${part}.`, 'Keep one.');
    parts.push({ key, part, rows: await checkedRows(context, part, entry) });
  }
  return {
    own: omitKeys(
      given,
      parts.map(({ key }) => key),
    ),
    parts,
  };
}

/** Gives back the owner with the ids and titles of its new rows. */
export async function* insertParts(
  context: ReadContext,
  owner: Row,
  parts: PartRows[],
): Steps<Row> {
  const answer = { ...owner };
  for (const { key, part, rows } of parts) {
    const returning = titleProjection(await context.schemas.of(part));
    const owned = rows.map((row) => ({ ...row, [OWNER]: { id: owner.id } }));
    const made: Row[] = [];
    for (const some of inRequests(owned, (row) => row))
      made.push(...(yield { kind: 'insert', entity: part, rows: some, returning }));
    answer[key] = made;
  }
  return answer;
}
