import { invalidArgument } from '../../base/errors.js';
import { valueAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { entityName, recordId } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { assertCustomFieldsOn, placedFields } from '../../core/read/field-sets.js';
import { getRow } from '../../core/read/read-rows.js';
import { readableProjection } from '../../core/read/titles.js';
import { ENVELOPE } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import type { LiveCustomField } from '../../ports/schema-api.js';
import { checkedContext, contextArguments, contextOf, ROUTES_ARE_ASSUMED } from './membership.js';

const rowOf = ({ id, field, required }: LiveCustomField): Row => ({
  id,
  ...field.definition,
  required,
});

async function ofRecord(context: ReadContext, entity: string, id: number): Promise<Row[]> {
  await getRow(context, entity, id, { defaults: {} });
  const live = await context.schemas.customFields(entity, { recordId: id });
  if (live.length === 0) return [];
  const defaults = {
    [ENVELOPE]: await readableProjection(
      live.map(({ field }) => field),
      context.schemas,
    ),
  };
  const record = await getRow(context, entity, id, { defaults });
  return live.map((one) => ({
    ...rowOf(one),
    value: valueAt(record, ENVELOPE, one.field.name) ?? null,
  }));
}

export const resolveCustomFields = defineOperation({
  name: 'resolve_custom_fields',
  summary:
    'List the custom fields of a record (with values), of a context, or of the whole entity. Current at once, unlike describe_entity.',
  toolset: 'custom-fields',
  effect: 'read',
  example: { entity_name: 'Companies', context_field: 'city', context_value: 'Київ' },
  input: { entity_name: entityName, record_id: recordId.optional(), ...contextArguments },
  async run({ entity_name: entity, record_id: recordId, ...args }, context): Promise<Row[]> {
    const named = contextOf(args);
    if (named && recordId !== undefined)
      throw invalidArgument('Both a record and a context are given.', 'Give one of them.');
    await assertCustomFieldsOn(context, entity);
    context.note(ROUTES_ARE_ASSUMED);
    const rows =
      recordId !== undefined
        ? await ofRecord(context, entity, recordId)
        : named
          ? (
              await context.schemas.customFields(
                entity,
                await checkedContext(context, entity, named),
              )
            ).map(rowOf)
          : (await placedFields(context, entity)).map(({ id, field, sets }) => ({
              id,
              ...field.definition,
              sets,
            }));
    if (rows.length === 0) context.note(forAgent('empty', 'No custom field is offered there.'));
    return rows;
  },
});
