import { isJsonObject, objectsIn, valueAt, type Json, type JsonObject } from '../../base/json.js';
import type { Slot } from '../../core/read/slots.js';
import { hasDeadValues } from '../../core/read/values-table.js';
import { isToOne, OWNER, targetOf } from '../../platform/field-kinds.js';
import { mergeProjections, projectionOfPath, type Projection } from '../../platform/projection.js';
import type { Query, Row } from '../../ports/records-api.js';
import type { EntityShape, Snapshot } from './snapshot.js';

/** A field's value. Nothing, where the tenant did not show the field, which is not the same as empty. */
export function savedValue(row: Row, { path }: Slot): Json | undefined {
  const [name = '', inner] = path;
  const value = row[name];
  if (inner === undefined || value === undefined) return value;
  return value === null || hasDeadValues(row) ? null : valueAt(value, inner);
}

/** The records or the enum values that a relation's value points at. */
export const linksOf = (value: Json | undefined): JsonObject[] =>
  Array.isArray(value) ? objectsIn(value) : isJsonObject(value) ? [value] : [];

export const isLive = ({ deletedAt }: JsonObject): boolean => deletedAt == null;

export const labelOf = ({ field }: Slot, link: JsonObject): Json | undefined =>
  field.targetTitleField === undefined ? undefined : link[field.targetTitleField];

/** The field by which a row names the record that it belongs to. */
export function ownerSlotOf({ slots, owner }: EntityShape): Slot | undefined {
  const leading = slots.filter(
    ({ path, field }) => path.length === 1 && isToOne(field) && targetOf(field) === owner,
  );
  return owner === undefined
    ? undefined
    : (leading.find(({ name }) => name === OWNER) ?? leading[0]);
}

function linkProjection(entity: string, { name, field }: Slot): Projection {
  const label = { id: true, [field.targetTitleField ?? 'id']: true } as const;
  if (targetOf(field) === 'Files') return { ...label, filePath: true, updatedAt: true };
  // A query's `status` of a task is that of its stage.
  return entity === 'Tasks' && name === 'stage' ? { ...label, status: { value: true } } : label;
}

/** Asks for all that a backup keeps of a row, deleted relations included. */
export function queryFor({ everyRow }: Snapshot, { entity, slots }: EntityShape): Query {
  const fields = slots.map((slot) =>
    projectionOfPath(
      slot.path.join('.'),
      targetOf(slot.field) === undefined ? true : linkProjection(entity, slot),
    ),
  );
  return {
    fields: fields.reduce(mergeProjections, { createdAt: true, updatedAt: true }),
    deletedScope: everyRow,
    includeDeletedRelations: true,
  };
}
