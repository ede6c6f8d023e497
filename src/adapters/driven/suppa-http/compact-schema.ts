import { entriesOf, isJsonObject, type Json, type JsonObject } from '../../../domain/base/json.js';
import { OPTIONS_ON_BY_DEFAULT } from '../../../domain/core/write/fields/field-types.js';
import { isToMany } from '../../../domain/platform/field-kinds.js';
import type { CompactSchema } from '../../../domain/ports/codecs.js';
import type { EntitySchema, FieldSchema, Title } from '../../../domain/ports/schema-api.js';

export const LEGEND =
  `Defaults are omitted: null, false, and true for ${OPTIONS_ON_BY_DEFAULT.join('/')}. ` +
  "An enum's group is its subType. full=true gives all.";

/** Zero and false are real values for these: a minimum of 0 is not "no minimum". */
const LITERAL_KEYS = ['defaultValue', 'minValue', 'maxValue', 'maxLength', 'decimalPlaces'];

/** Bookkeeping that no read or write of a field uses, and keys that are told in a shorter way. */
const RETOLD_KEYS = ['id', 'initiator', 'title', 'options', 'representativeField'];

function departsFromDefault([key, value]: [string, Json]): boolean {
  if (OPTIONS_ON_BY_DEFAULT.includes(key)) return value !== true;
  if (value === null) return false;
  return LITERAL_KEYS.includes(key) || (value !== false && value !== 0);
}

function departures(values: Json | undefined, skipped: string[] = []): JsonObject {
  const entries = isJsonObject(values) ? entriesOf(values) : [];
  return Object.fromEntries(
    entries.filter(([key]) => !skipped.includes(key)).filter(departsFromDefault),
  );
}

function unlessEmpty<T extends JsonObject | Title>(object: T): T | undefined {
  return Object.keys(object).length > 0 ? object : undefined;
}

export function compactField(field: FieldSchema): JsonObject {
  const implied = [
    // An enum names its group twice.
    ...(field.relationTarget === field.subType ? ['relationTarget'] : []),
    ...(field.subType === field.type ? ['subType'] : []),
    ...(isToMany(field) ? ['isArray'] : []),
  ];
  return {
    ...departures(field.raw, [...RETOLD_KEYS, ...implied]),
    title: unlessEmpty(field.title),
    options: unlessEmpty(departures(field.raw.options)),
  };
}

export function compactSchema(schema: EntitySchema): CompactSchema {
  return {
    _legend: LEGEND,
    id: schema.id,
    name: schema.name,
    title: unlessEmpty(schema.title),
    type: schema.raw.type === 'entity' ? undefined : schema.raw.type,
    titleField: schema.titleField,
    options: unlessEmpty(departures(schema.raw.options)),
    fields: schema.fields.map(compactField),
  };
}
