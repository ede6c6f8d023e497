import { mapValues, objectOr, valueAt, type JsonObject } from '../../base/json.js';
import { ENVELOPE } from '../../platform/field-kinds.js';
import type { SchemaWrite } from '../../ports/builder-api.js';
import type { FieldDefinition } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import type { ChangedRow, RowAction } from '../call/changed-row.js';
import type { Write } from '../call/plan.js';
import { settingsNamedBy } from '../journal/schema-images.js';
import { fieldDifferences, sideOf } from '../write/fields/field-differences.js';

const fieldRow = (entity: string, { name, ...after }: FieldDefinition): ChangedRow => ({
  action: 'create',
  entity,
  isSchema: true,
  title: `${entity}.${name}`,
  after,
});

async function schemaRows(context: ReadContext, write: SchemaWrite): Promise<ChangedRow[]> {
  const { entity } = write;
  const row = (action: RowAction, title: string, sides: Partial<ChangedRow> = {}): ChangedRow => ({
    action,
    entity,
    isSchema: true,
    title,
    ...sides,
  });
  switch (write.action) {
    case 'create entity': {
      const { title, parent, options, fields } = write;
      const added = fields.map((field) => fieldRow(entity, field));
      return [row('create', entity, { after: { title, parent, options } }), ...added];
    }
    case 'add fields':
      return write.fields.map((field) => fieldRow(entity, field));
    case 'add custom fields':
      return write.fields
        .map((field) => fieldRow(entity, field))
        .map((added) => ({ ...added, after: { ...added.after, context: write.membership } }));
    case 'update entity': {
      const before = settingsNamedBy(write.changes, await context.schemas.of(entity));
      return [row('update', entity, { before, after: write.changes })];
    }
    case 'update field': {
      const differences = fieldDifferences(write.from, write.to);
      const [before, after] = [sideOf(differences, 'from'), sideOf(differences, 'to')];
      return [row('update', `${entity}.${write.from.name}`, { before, after })];
    }
    case 'add enum values':
      return [row('create', write.group, { after: { values: write.values } })];
    case 'remove custom fields':
      return write.names.map((name) => row('delete', `${entity}.${name}`));
    case 'restore custom field':
      return [row('restore', `${entity}.${write.name}`)];
  }
}

/** Each of the moved rows but the first follows the one before it. */
const movedRows = ({ entity, ids, place }: Extract<Write, { kind: 'move' }>): ChangedRow[] =>
  ids.map((id, at) => ({
    action: 'move',
    entity,
    id,
    place: at === 0 ? place : { after: ids[at - 1] ?? id },
  }));

/** What one write does to each row. `newId` gives a new record its placeholder. */
export async function rowsOfWrite(
  context: ReadContext,
  write: Write,
  newId: () => number,
): Promise<ChangedRow[]> {
  const { entity } = write;
  switch (write.kind) {
    case 'insert':
      return write.rows.map((after, at) => ({
        action: 'create',
        entity,
        id: newId(),
        line: write.lines?.[at],
        after,
      }));
    case 'copy': {
      const { files, relations } = write.options;
      const after = { copy_of: write.id, copy_files: files, copy_relations: relations };
      return [{ action: 'create', entity, id: newId(), after }];
    }
    case 'update': {
      const { id, before, values: after, lines } = write;
      return [{ action: 'update', entity, id, line: lines?.[0], before, after }];
    }
    case 'upload': {
      const { id, field, file, shown = file.name, before } = write;
      return [{ action: 'update', entity, id, before, after: { [field]: { add: [shown] } } }];
    }
    case 'remove':
      return write.ids.map((id, at) => ({
        action: 'delete',
        entity,
        id,
        before: write.before?.[at],
      }));
    case 'restore':
      return write.ids.map((id) => ({ action: 'restore', entity, id }));
    case 'move':
      return movedRows(write);
    case 'build':
      return schemaRows(context, write);
  }
}

/** Later values over earlier ones. Files that are added one by one add up. */
function overlaid(under: JsonObject = {}, over: JsonObject = {}): JsonObject {
  const joined = mapValues(over, (value, name) => {
    if (name === ENVELOPE) return { ...objectOr(under[name]), ...objectOr(value) };
    const [old, added] = [valueAt(under, name, 'add'), valueAt(value, 'add')];
    return Array.isArray(old) && Array.isArray(added) ? { add: [...old, ...added] } : value;
  });
  return { ...under, ...joined };
}

/** Two writes to one record, as the one that they add up to. */
export function mergedRow(first: ChangedRow, next: ChangedRow): ChangedRow {
  if (next.action === 'delete') return { ...next, before: overlaid(next.before, first.before) };
  return {
    ...first,
    action: first.action === 'move' ? next.action : first.action,
    before: first.action === 'create' ? undefined : overlaid(next.before, first.before),
    after: overlaid(first.after, next.after),
    place: next.place ?? first.place,
  };
}
