import { deletedScope, entityName, flag, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { recordProjection } from '../../core/read/default-projection.js';
import { withLink } from '../../core/read/links.js';
import { getRow } from '../../core/read/read-rows.js';
import { findReferences, referenceRows } from '../../core/read/references.js';
import { inLanguage } from '../../core/read/titles.js';
import { projectionArgument } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import { includeDeletedRelations } from './search-records.js';

function withLabels(row: Row, schema: EntitySchema, language: string): Row {
  const shown = schema.fields.filter(({ name }) => name in row);
  const labels = shown.map(
    ({ name, title }) => [name, inLanguage(title, language) ?? name] as const,
  );
  return { ...row, _labels: Object.fromEntries(labels) };
}

export const getRecord = defineOperation({
  name: 'get_record',
  summary: 'Read one record of any entity, whole or only the fields in fields_json.',
  toolset: 'records',
  effect: 'read',
  example: { entity_name: 'Deals', record_id: 1 },
  input: {
    entity_name: entityName,
    record_id: recordId,
    fields_json: projectionArgument,
    with_labels: flag('Add _labels: the title that people see for each field'),
    with_references: flag('Add _references: counts of what points at it'),
    deleted_scope: deletedScope,
    include_deleted_relations: includeDeletedRelations,
  },
  async run(args, context): Promise<Row> {
    const { entity_name: entity, fields_json: fields, deleted_scope } = args;
    const defaults = fields ?? (await recordProjection(context, await context.schemas.of(entity)));
    const stored = await getRow(context, entity, args.record_id, {
      defaults: deleted_scope === 'active' ? defaults : { ...defaults, deletedAt: true },
      fields,
      deletedScope: deleted_scope,
      includeDeletedRelations: args.include_deleted_relations,
    });
    const row = withLink(context, entity, stored);
    const shown = args.with_labels
      ? withLabels(row, await context.schemas.of(entity), context.language)
      : row;
    if (!args.with_references) return shown;
    const references = await findReferences(context, entity, [row.id]);
    references.gaps.forEach(context.note);
    return { ...shown, _references: referenceRows(references) };
  },
});
