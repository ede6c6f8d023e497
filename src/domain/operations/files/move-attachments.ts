import { invalidArgument, SuppaError } from '../../base/errors.js';
import { idsIn, mapValues, type Json } from '../../base/json.js';
import { entityName, flag, recordIds, shortText } from '../../core/call/argument-types.js';
import type { PlanContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Step } from '../../core/call/plan.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { getRow, rowsById } from '../../core/read/read-rows.js';
import { scanRows } from '../../core/read/scan.js';
import { assertBatchFits } from '../../core/settings/policy.js';
import { isToMany } from '../../platform/field-kinds.js';
import { filtersArgument, where, type Filter } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { attachedIn, FILE_NAME, fileField } from './file-fields.js';

/** What `field` holds once it has the files of `sources`. */
function valueFor(field: FieldSchema, row: Row, sources: FieldSchema[]): Json {
  const ids = new Set(sources.flatMap(({ name }) => attachedIn(row[name])).map(({ id }) => id));
  const files = [...ids].map((id) => ({ id }));
  if (isToMany(field)) return files;
  if (files.length <= 1) return files[0] ?? null;
  throw new SuppaError(
    'conflict',
    `${field.name} holds one file, and record ${row.id} would put ${files.length} there.`,
    'Nothing was written. Leave that record out, or use a multi-file field.',
  );
}

async function chosenIds(
  context: PlanContext,
  entity: string,
  {
    record_ids: ids,
    filters_json: given = [],
  }: { record_ids?: number[] | undefined; filters_json?: Filter[] | undefined },
): Promise<number[]> {
  if (given.length === 0 && ids) return [...new Set(ids)];
  if (given.length === 0)
    throw invalidArgument(
      'Neither record_ids nor a filter says which records.',
      'Give record_ids or filters_json.',
    );
  const filters = [
    ...(await prepareFilters(context, entity, given)),
    ...(ids ? [where('id', 'in', ids)] : []),
  ];
  assertBatchFits(await context.records.count(entity, { filters }), context);
  const found: number[] = [];
  for await (const rows of scanRows(context, entity, { filters, fields: {} }))
    found.push(...idsIn(rows));
  return found;
}

export const moveAttachments = defineOperation({
  name: 'move_attachments',
  summary:
    'Move or copy the files in one field of some records to another field of the same records.',
  toolset: 'files',
  effect: 'change',
  gate: 'confirm',
  example: {
    entity_name: 'Deals',
    record_ids: '1',
    from_field: 'attachments',
    to_field: 'contract',
  },
  positional: ['entity_name', 'record_ids', 'from_field', 'to_field'],
  input: {
    entity_name: entityName,
    record_ids: recordIds.optional(),
    filters_json: filtersArgument.describe('As in search_records. With record_ids, both must hold'),
    from_field: shortText,
    to_field: shortText,
    copy: flag('Leave them in from_field too'),
  },
  async plan({ entity_name: entity, from_field, to_field, copy, ...selection }, context) {
    if (from_field === to_field)
      throw invalidArgument('from_field and to_field are the same.', 'Name two fields.');
    const [from, to] = [
      await fileField(context, entity, from_field),
      await fileField(context, entity, to_field),
    ];
    const query = {
      defaults: { [from.name]: FILE_NAME, [to.name]: FILE_NAME },
      includeDeletedRelations: true,
    };
    const ids = await chosenIds(context, entity, selection);
    await context.claim(entity, ids);
    const found = await rowsById(context, entity, ids, query);
    const rows = await Promise.all(
      ids.map(async (id) => found.get(id) ?? getRow(context, entity, id, query)),
    );
    const moving = rows.filter((row) => attachedIn(row[from.name]).length > 0);
    const steps = moving.map((row): Extract<Step, { kind: 'update' }> => {
      const values = {
        [to.name]: valueFor(to, row, [to, from]),
        ...(!copy && { [from.name]: valueFor(from, row, []) }),
      };
      return {
        kind: 'update',
        entity,
        id: row.id,
        values,
        before: mapValues(values, (_value, name) => row[name] ?? null),
      };
    });
    const counts = {
      records: moving.length,
      files: moving.flatMap((row) => attachedIn(row[from.name])).length,
    };
    return {
      target: { entity, id: null, title: `${rows.length} records` },
      explain: () => ({
        skipped: { unchanged: rows.length - steps.length, refused: 0 },
        summary: counts,
      }),
      async *steps() {
        for (const step of steps) yield step;
        return { ...counts, without_files: rows.length - moving.length };
      },
    };
  },
});
