import { idOf, objectsIn, textAt, valueAt, type Json } from '../../base/json.js';
import { htmlText } from '../../base/text/html-text.js';
import { includesName, isSameName } from '../../base/text/names.js';
import type { Calendar } from '../../base/time/calendar.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { entitySlots } from '../../core/read/entity-slots.js';
import { valueIn, type Slot } from '../../core/read/slots.js';
import { inLanguage } from '../../core/read/titles.js';
import {
  isDateOnly,
  isEnum,
  isHtmlText,
  isNumber,
  isTime,
  isToMany,
  targetOf,
} from '../../platform/field-kinds.js';
import { projectionOfPath, type Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { SqlColumn, SqlValue } from '../../ports/sql.js';

export interface EntityColumn extends SqlColumn {
  field: FieldSchema | undefined;
  projection: Projection;
  /** In a table of links, `item` is the record or the enum value that the row is for. */
  valueOf: (record: Row, item: Json) => SqlValue;
}

/** An entity's records, or the links of one of its fields that hold many. */
export interface EntityTable {
  name: string;
  entity: string;
  columns: EntityColumn[];
  links?: { projection: Projection; itemsOf: (record: Row) => Json[] };
}

/** As SQLite writes a time: `2027-01-25 18:00:00`, on the local clock. */
export function sqlTime(calendar: Calendar, instant: string): string {
  const ms = Date.parse(instant);
  if (Number.isNaN(ms)) return instant;
  return new Date(calendar.wallClock(ms)).toISOString().slice(0, 19).replace('T', ' ');
}

const isLive = (related: Json): boolean => valueAt(related, 'deletedAt') == null;

function textValue({ calendar, language }: ReadContext, field: FieldSchema, value: Json): SqlValue {
  if (field.type === 'multi-language') return inLanguage(value, language) ?? null;
  if (typeof value !== 'string' || field.type === 'json') return JSON.stringify(value);
  if (isTime(field)) return isDateOnly(field) ? value.slice(0, 10) : sqlTime(calendar, value);
  return isHtmlText(field) ? htmlText(value) : value;
}

type Reading = Pick<SqlColumn, 'type' | 'key'> & {
  inner?: Projection;
  read: (value: Json) => SqlValue;
};

function readingOf(context: ReadContext, field: FieldSchema): Reading {
  if (isEnum(field))
    return {
      type: 'text',
      inner: { value: true },
      read: (value) => textAt(value, 'value') ?? null,
    };
  if (targetOf(field) !== undefined) {
    const read = (value: Json): SqlValue => (isLive(value) ? (idOf(value) ?? null) : null);
    return { type: 'integer', key: 'foreign', inner: { id: true }, read };
  }
  if (field.isList || !(isNumber(field) || field.type === 'boolean'))
    return { type: 'text', read: (value) => textValue(context, field, value) };
  return { type: field.type === 'numeric' ? 'real' : 'integer', read: Number };
}

const projectionOf = ({ path }: Slot, { inner }: Reading): Projection =>
  projectionOfPath(path.join('.'), inner);

function columnOf(context: ReadContext, name: string, slot: Slot): EntityColumn {
  const reading = readingOf(context, slot.field);
  const { type, key, read } = reading;
  function valueOf(record: Row): SqlValue {
    const value = valueIn(record, slot);
    return value === null ? null : read(value);
  }
  return { name, type, key, field: slot.field, projection: projectionOf(slot, reading), valueOf };
}

const idColumn = (name: string, key: SqlColumn['key']): EntityColumn => ({
  name,
  key,
  type: 'integer',
  field: undefined,
  projection: {},
  valueOf: ({ id }) => id,
});

function linksTable(context: ReadContext, entity: string, name: string, slot: Slot): EntityTable {
  const reading = readingOf(context, slot.field);
  const { type, key, read } = reading;
  const value = { name: 'value', type, key, field: slot.field, projection: {} };
  return {
    name: `${entity}_${name}`,
    entity,
    columns: [idColumn('record', 'foreign'), { ...value, valueOf: (_record, item) => read(item) }],
    links: {
      projection: projectionOf(slot, reading),
      itemsOf: (record) => objectsIn(valueIn(record, slot)).filter(isLive),
    },
  };
}

/** A task with no stage is open until it is closed, as the task tools count it. */
const taskStatus = (seesClosing: boolean): EntityColumn => ({
  name: 'status',
  type: 'text',
  field: undefined,
  projection: { ...(seesClosing && { closedAt: true }), stage: { status: { value: true } } },
  valueOf(task) {
    if (task.stage != null || !seesClosing) return textAt(task, 'stage', 'status', 'value') ?? null;
    return task.closedAt == null ? 'active' : 'completed';
  },
});

/** The entity's own table comes first. A custom field with the name of another keeps its prefix. */
export async function entityTables(context: ReadContext, entity: string): Promise<EntityTable[]> {
  const slots = (await entitySlots(context, entity)).filter(
    ({ name, field }) => name !== 'id' && !field.isEncrypted,
  );
  const columns = [idColumn('id', 'primary')];
  const tables: EntityTable[] = [{ name: entity, entity, columns }];
  const taken = ['id'];
  for (const slot of slots) {
    const name = [slot.field.name, slot.name].find((one) => !includesName(taken, one));
    if (name === undefined) continue;
    taken.push(name);
    if (isToMany(slot.field)) tables.push(linksTable(context, entity, name, slot));
    else columns.push(columnOf(context, name, slot));
  }
  if (isSameName(entity, 'Tasks') && taken.includes('stage') && !includesName(taken, 'status'))
    columns.push(taskStatus(taken.includes('closedAt')));
  return tables;
}
