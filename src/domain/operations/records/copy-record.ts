import { invalidArgument, SuppaError } from '../../base/errors.js';
import { entriesOf, idsIn, omitKeys, type JsonObject } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { isSameName } from '../../base/text/names.js';
import { listSome } from '../../base/text/quote.js';
import { entityName, flag, jsonObject, recordId } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { onlyRow, type Steps } from '../../core/call/plan.js';
import { listProjection } from '../../core/read/default-projection.js';
import { getRow, readRows, rowsById } from '../../core/read/read-rows.js';
import { titleOf, titleProjection, writtenProjection } from '../../core/read/titles.js';
import { planUpdate } from '../../core/write/plan-update.js';
import { assertLinksExist, assertWithinLimits } from '../../core/write/row-checks.js';
import { impliedValues } from '../../core/write/rules/entity-rules.js';
import { assignmentsOf, storedValues } from '../../core/write/stored-values.js';
import { partNamed } from '../../core/write/tabular-rows.js';
import { AUTOMATIONS, FORMS } from '../../platform/entity-names.js';
import { isToMany, targetOf, V1_ID_FIELD } from '../../platform/field-kinds.js';
import { where, type Filter } from '../../platform/filters.js';
import type { CopyOptions, Row } from '../../ports/records-api.js';
import type { EntitySchema } from '../../ports/schema-api.js';

async function rowsWithV1Id(context: ReadContext, entity: string, filter: Filter): Promise<Row[]> {
  const { fields } = await context.schemas.of(entity);
  if (!fields.some(({ name }) => name === V1_ID_FIELD)) return [];
  const query = { filters: [filter], defaults: { [V1_ID_FIELD]: true as const } };
  const rows = await readRows(context, entity, query, { limit: Infinity, offset: 0 });
  return rows.filter((row) => row[V1_ID_FIELD] != null);
}

/** Of the entity and its tabular parts, those in which a copy would repeat an id of 1.0. */
async function holdersOfV1Ids(
  context: ReadContext,
  entity: string,
  id: number,
  withParts: boolean,
): Promise<{ entity: string; idPath: string }[]> {
  const parts = withParts ? await context.schemas.tabularParts(entity) : [];
  const holders = [];
  for (const one of [
    { entity, idPath: 'id' },
    ...parts.map(({ name }) => ({ entity: name, idPath: 'owner.id' })),
  ])
    if ((await rowsWithV1Id(context, one.entity, where(one.idPath, '=', id))).length > 0)
      holders.push(one);
  return holders;
}

async function* clearV1Ids(context: ReadContext, entity: string, filter: Filter): Steps<void> {
  for (const { id, ...before } of await rowsWithV1Id(context, entity, filter))
    yield { kind: 'update', entity, id, values: { [V1_ID_FIELD]: null }, before };
}

async function assertNoRows(
  context: ReadContext,
  entity: string,
  given: JsonObject,
): Promise<void> {
  for (const entry of entriesOf(given)) {
    const part = await partNamed(context, entity, entry);
    if (part !== undefined)
      throw invalidArgument(
        `${entry[0]} is a tabular part, and copy_record takes no rows in fields_json.`,
        `Set copy_relations=true to copy the source's rows, or add rows to ${part} afterwards with the copy as their owner.`,
      );
  }
}

/** The copy is made first, so all that would refuse the new values is asked of the source. */
async function checkedValues(
  context: ReadContext,
  entity: string,
  id: number,
  given: JsonObject,
): Promise<JsonObject> {
  await assertNoRows(context, entity, given);
  const assignments = await assignmentsOf(context, entity, given);
  const defaults = await writtenProjection(assignments, context.schemas);
  const source = await getRow(context, entity, id, { defaults });
  const values = await storedValues(context, assignments, { current: source });
  await assertWithinLimits(context, entity, values);
  await assertLinksExist(context, entity, [values]);
  // A copy may be a subtask of its source.
  await impliedValues(context, entity, omitKeys(values, ['parent']), source);
  return values;
}

async function assertCopyable(context: ReadContext, entity: string, id: number): Promise<void> {
  if (entity === FORMS)
    throw new SuppaError(
      'conflict',
      'No two forms may have one name, so a form cannot be copied.',
      'Give its elements to create_form under a new name.',
    );
  if (!isSameName(entity, AUTOMATIONS)) return;
  if ((await getRow(context, entity, id, { defaults: { isActive: true } })).isActive === true)
    throw new SuppaError(
      'conflict',
      `Automation ${id} is active, so its copy would run at once.`,
      'Give its nodes and edges to create_automation, which makes a draft.',
    );
}

/** What a copy takes along is the tenant's choice, so its lists are compared with the source's. */
async function noteLeftOut(
  context: ReadContext,
  schema: EntitySchema,
  ids: [source: number, copy: number],
  options: CopyOptions,
): Promise<void> {
  const lists = schema.fields.filter(
    (field) =>
      isToMany(field) &&
      field.name !== 'comments' &&
      (targetOf(field) === 'Files' ? options.files : options.relations),
  );
  if (lists.length === 0) return;
  const defaults = Object.fromEntries(lists.map(({ name }) => [name, { id: true as const }]));
  const rows = await rowsById(context, schema.name, ids, { defaults });
  const left = lists.flatMap(({ name }) => {
    const [had = 0, has = 0] = ids.map((id) => idsIn(rows.get(id)?.[name]).length);
    return has < had ? `${name} (${had - has})` : [];
  });
  if (left.length === 0) return;
  context.markIncomplete();
  context.note(
    forPerson(
      'left_out',
      `The tenant did not copy: ${listSome(left)}.`,
      `Suppa не скопіювала: ${listSome(left)}.`,
    ),
  );
}

export const copyRecord = defineOperation({
  name: 'copy_record',
  summary: 'Duplicate a record, and answer with the copy.',
  toolset: 'records',
  effect: 'create',
  example: { entity_name: 'Deals', record_id: 1 },
  input: {
    entity_name: entityName,
    record_id: recordId,
    copy_files: flag('Also its files'),
    copy_relations: flag('Also its to-many links and tabular-part rows'),
    fields_json: jsonObject.optional().describe('Values that differ in the copy'),
  },
  async plan(args, context) {
    const { entity_name: entity, record_id: id, copy_files, copy_relations } = args;
    const given = Object.keys(args.fields_json ?? {}).length > 0 ? args.fields_json : undefined;
    const schema = await context.schemas.of(entity);
    const source = await getRow(context, entity, id, { defaults: titleProjection(schema) });
    const options = { files: copy_files ?? false, relations: copy_relations ?? false };
    const defaults = await listProjection(context, schema);
    const set = given && (await checkedValues(context, entity, id, given));
    const holders = await holdersOfV1Ids(context, entity, id, options.relations);
    return {
      target: { entity, id, title: titleOf(source, schema, context.language) },
      async *steps() {
        const copy = onlyRow(yield { kind: 'copy', entity, id, options });
        if (context.isRehearsal) {
          // After the step, so that a policy which forbids it is named first.
          await assertCopyable(context, entity, id);
          // What the copy holds is the tenant's choice, so only what is written over that is known.
          const { id: made } = copy;
          for (const holder of holders)
            yield {
              kind: 'update',
              entity: holder.entity,
              id: made,
              values: { [V1_ID_FIELD]: null },
              before: {},
            };
          if (set) yield { kind: 'update', entity, id: made, values: set, before: {} };
          return copy;
        }
        for (const holder of holders)
          yield* clearV1Ids(context, holder.entity, where(holder.idPath, '=', copy.id));
        await noteLeftOut(context, schema, [id, copy.id], options);
        if (!given) return getRow(context, entity, copy.id, { defaults });
        const update = { entity, id: copy.id, values: given, answer: defaults };
        return yield* (await planUpdate(context, update)).steps();
      },
    };
  },
});
