import { invalidArgument } from '../../base/errors.js';
import { entriesOf, isJsonObject, valueAt, type Json, type JsonObject } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import { ENVELOPE, isToMany, isToOne } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { requirePath } from '../read/field-path.js';
import { assertCustomFieldsOn, customFieldsNamed } from '../read/field-sets.js';
import { relatedId } from '../read/related-records.js';
import { holdsMarker } from '../trimming/long-values.js';
import { plainValue, type Existing } from './plain-values.js';
import { toManyIds } from './to-many-change.js';

export interface Assignment {
  field: FieldSchema;
  given: Json;
  /** For the envelope of custom values, the fields that it names. */
  inner?: FieldSchema[];
}

/** Writing `deletedAt` would be a delete or a restore that no gate or policy saw. */
const NEVER_WRITTEN = new Map([
  ['id', 'The tenant gives each record its id: leave it out.'],
  ['deletedAt', 'Use delete_record or restore_record.'],
]);

async function assignment(
  context: ReadContext,
  entity: string,
  [name, given]: [string, Json],
): Promise<Assignment> {
  const instead = NEVER_WRITTEN.get(name);
  if (instead) throw invalidArgument(`${name} cannot be written.`, instead);
  if (name === ENVELOPE) await assertCustomFieldsOn(context, entity);
  const { field } = await requirePath(context.schemas, entity, name);
  if (field?.name !== name) {
    throw invalidArgument(
      `${quote(name)} is a path, and only a record's own fields can be written.`,
      'Update the related record itself, or patch a json field with merge=true.',
    );
  }
  if (holdsMarker(given)) {
    throw invalidArgument(
      `${name} holds a marker for trimmed text, which would overwrite the real text.`,
      'Send the value itself, or leave the field out.',
    );
  }
  if (field.type !== ENVELOPE) return { field, given };
  if (!isJsonObject(given) || Object.keys(given).length === 0) {
    throw invalidArgument(
      `${ENVELOPE} is ${quote(given)}.`,
      'Give values by name, such as {"budget": 600}.',
    );
  }
  return { field, given, inner: await customFieldsNamed(context, entity, Object.keys(given)) };
}

/** Pairs each given value with its field. */
export function assignmentsOf(
  context: ReadContext,
  entity: string,
  values: JsonObject,
): Promise<Assignment[]> {
  return Promise.all(entriesOf(values).map((entry) => assignment(context, entity, entry)));
}

async function storedValue(
  context: ReadContext,
  { field, given, inner }: Assignment,
  existing: Existing,
): Promise<Json> {
  if (inner) {
    const assignments = inner.map((custom) => ({
      field: custom,
      given: valueAt(given, custom.name) ?? null,
    }));
    const current = isJsonObject(existing.current) ? existing.current : {};
    return storedValues(context, assignments, { current, merge: existing.merge });
  }
  if (isToMany(field)) {
    return (await toManyIds(context, field, given, existing.current)).map((id) => ({ id }));
  }
  if (isToOne(field)) return given === null ? null : { id: await relatedId(context, field, given) };
  return plainValue(context, field, given, { ...existing, readsMarkdown: true });
}

/** Values as people give them (names, bare ids, days, plain text) as the tenant stores them. */
export async function storedValues(
  context: ReadContext,
  assignments: Assignment[],
  { current = {}, merge }: { current?: JsonObject; merge?: boolean | undefined } = {},
): Promise<JsonObject> {
  const values: JsonObject = {};
  for (const one of assignments) {
    const { name } = one.field;
    values[name] = await storedValue(context, one, { current: current[name], merge });
  }
  return values;
}
