import { SuppaError } from '../../base/errors.js';
import { idOf, isJsonObject, type Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { enumValues, findEnumValue } from '../../core/read/enum-values.js';
import { labelRecords, relatedId } from '../../core/read/related-records.js';
import { textsOf } from '../../core/read/titles.js';
import { readEnumGroups } from '../../core/write/fields/enum-steps.js';
import type { ModelField } from '../../core/write/fields/field-input.js';
import { plainValue } from '../../core/write/plain-values.js';
import { isEnum, isNumber, isToMany, isToOne } from '../../platform/field-kinds.js';
import type { EntitySchema, FieldDefinition, FieldSchema } from '../../ports/schema-api.js';

/** A field that may not exist yet, as the checks of a record's values take it. */
const schemaOf = (field: FieldDefinition): FieldSchema => ({
  name: `The default of ${field.name}`,
  type: field.type,
  subType: field.subType,
  relationTarget: field.type.endsWith('file') ? 'Files' : field.target,
  targetTitleField: undefined,
  title: {},
  isClientField: true,
  isEncrypted: false,
  definition: field,
  raw: {},
});

/** Reads each item of a field that holds several, or else the one value. */
async function readEach(field: ModelField, read: (given: Json) => Promise<Json>): Promise<Json> {
  const given = field.default ?? null;
  if (!isToMany(field)) return read(given);
  return [...new Set(await Promise.all([given].flat().map(read)))];
}

/** An id, or the value itself where it is among those that the same call adds. */
async function enumChoice(context: ReadContext, field: ModelField, given: Json): Promise<Json> {
  const { subType: group = '', values = [] } = field;
  const what = schemaOf(field).name;
  const typed = isJsonObject(given) ? undefined : textsOf(given)[0];
  const stored = await enumValues(context, group);
  const coming = values.filter(({ value }) => !stored.some((row) => row.value === value));
  const alike = coming.filter(({ value, title }) =>
    [value, ...textsOf(title)].some((name) => typed !== undefined && fold(name) === fold(typed)),
  );
  const exact = coming.find(({ value }) => value === typed);
  const isOnlyFit = alike.length === 1 && !stored.some(({ value }) => value === typed);
  const chosen = exact ?? (isOnlyFit ? alike[0] : undefined);
  if (chosen) return chosen.value;
  if (stored.length > 0 || coming.length === 0)
    return (await findEnumValue(context, group, given, what)).id;
  throw new SuppaError(
    alike.length > 1 ? 'ambiguous' : 'not_found',
    `${what} is ${quote(given)}, which names ${alike.length > 1 ? 'several' : 'none'} of its values.`,
    `Use one of: ${listSome(
      coming.map(({ value }) => value),
      30,
    )}.`,
  );
}

async function recordChoice(
  context: ReadContext,
  field: FieldSchema,
  given: Json,
): Promise<number> {
  const id = await relatedId(context, field, given);
  if (field.relationTarget !== undefined)
    await labelRecords(context, field, field.relationTarget, [id]);
  return id;
}

async function checkedDefault(context: ReadContext, field: ModelField): Promise<Json | undefined> {
  if (field.default == null) return undefined;
  const schema = schemaOf(field);
  if (isEnum(field)) return readEach(field, (given) => enumChoice(context, field, given));
  if (isToOne(field) || isToMany(field))
    return readEach(field, (given) => recordChoice(context, schema, given));
  // Text and times go as typed: "now" would otherwise become the moment of this call.
  const isChecked = isNumber(field) || field.type === 'boolean';
  return isChecked ? plainValue(context, schema, field.default, {}) : field.default;
}

/** The tenant takes any default, and then gives new records none. So it is resolved here, or refused. */
export async function withCheckedDefault<Field extends ModelField>(
  context: ReadContext,
  field: Field,
): Promise<Field> {
  return { ...field, default: await checkedDefault(context, field) };
}

/** Whether its checked default names an enum value that has no id yet. */
export const awaitsValues = (field: ModelField): boolean =>
  isEnum(field) && [field.default].flat().some((choice) => typeof choice === 'string');

/** Once the values are added, their ids. */
export async function withDefaultIds(context: ReadContext, field: ModelField): Promise<ModelField> {
  if (!awaitsValues(field)) return field;
  const rows = await readEnumGroups(context, [field.subType ?? '']);
  const ids = await readEach(field, async (choice) => {
    const id = idOf(
      typeof choice === 'string' ? rows.find(({ value }) => value === choice) : choice,
    );
    if (id !== undefined) return id;
    throw new SuppaError(
      'conflict',
      `The default of ${field.name} is ${quote(choice)}, which is a deleted value of its group.`,
      'Restore that row of Enums, or choose another default.',
    );
  });
  return { ...field, default: ids };
}

/** How the builder takes a default that is a record is assumed, so the schema is asked. */
export function noteLostDefaults(
  context: ReadContext,
  schema: EntitySchema,
  fields: ModelField[],
): void {
  const pointing = fields.filter((field) => isToOne(field) || isToMany(field));
  for (const { name, default: wanted = [] } of pointing) {
    const shown = schema.fields.find((field) => field.name === name)?.definition.default;
    if (shown !== undefined || [wanted].flat().length === 0) continue;
    context.note(
      forAgent(
        'left_out',
        `${name} was added, but the tenant shows no default for it. Set it in Suppa's own editor.`,
      ),
    );
    context.markIncomplete();
  }
}
