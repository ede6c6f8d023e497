import { SuppaError } from '../../base/errors.js';
import { omitKeys, type JsonObject } from '../../base/json.js';
import { isSameName } from '../../base/text/names.js';
import { entityName, flag, jsonObject, recordId } from '../../core/operation/argument-types.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { onlyRow, type Touch } from '../../core/operation/plan.js';
import { listProjection } from '../../core/read/default-projection.js';
import { getRow } from '../../core/read/read-rows.js';
import { titleOf, titleProjection, writtenProjection } from '../../core/read/titles.js';
import { planUpdate } from '../../core/write/plan-update.js';
import { assertLinksExist, assertWithinLimits } from '../../core/write/row-checks.js';
import { impliedValues } from '../../core/write/rules/entity-rules.js';
import { assignmentsOf, storedValues } from '../../core/write/stored-values.js';
import { AUTOMATIONS, FORMS } from '../../platform/entity-names.js';

/** The copy is made first, so all that would refuse the new values is asked of the source. */
async function checkedValues(
  context: CallContext,
  entity: string,
  id: number,
  given: JsonObject,
): Promise<JsonObject> {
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

async function assertCopyable(context: CallContext, entity: string, id: number): Promise<void> {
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
    const touches: Touch[] = [{ entity, verb: 'create' }];
    if (given) touches.push({ entity, verb: 'update' });
    return {
      target: { entity, id, title: titleOf(source, schema, context.language) },
      touches,
      proposed: { copy: options, ...(set && { set }) },
      current: null,
      async *steps() {
        await assertCopyable(context, entity, id);
        const copy = onlyRow(yield { kind: 'copy', entity, id, options });
        if (!given) return getRow(context, entity, copy.id, { defaults });
        const update = { entity, id: copy.id, values: given, answer: defaults };
        return yield* (await planUpdate(context, update)).steps();
      },
    };
  },
});
