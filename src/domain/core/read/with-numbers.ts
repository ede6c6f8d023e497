import Big from 'big.js';
import { unlessRefused } from '../../base/errors.js';
import { objectsIn, type Json, type JsonObject } from '../../base/json.js';
import { readDecimal } from '../../base/text/numbers.js';
import { ENVELOPE, isNumber, targetOf, valuesTableOf } from '../../platform/field-kinds.js';
import type { RecordReader, RecordWriter, Row } from '../../ports/records-api.js';
import type { Schemas } from '../schemas/schemas.js';

const isDecimalText = (value: Json | undefined): value is string =>
  typeof value === 'string' && readDecimal(value) !== undefined;

/** Text stays text where a number could not hold all of its digits. */
export function exactNumber(value: Json): Json {
  if (!isDecimalText(value)) return value;
  const number = Number(value);
  return Number.isFinite(number) && new Big(value.trim()).eq(number) ? number : value;
}

function holdsDecimalText(value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return isDecimalText(value);
  return Object.values(value).some(holdsDecimalText);
}

async function convertColumn(
  schemas: Schemas,
  entity: string,
  name: string,
  rows: JsonObject[],
): Promise<void> {
  const field = name === 'id' ? undefined : await unlessRefused(schemas.field(entity, name));
  if (name === 'id' || (field && isNumber(field))) {
    for (const row of rows) if (row[name] !== undefined) row[name] = exactNumber(row[name]);
  }
  const target = field?.type === ENVELOPE ? valuesTableOf(entity) : field && targetOf(field);
  if (target !== undefined)
    await convert(
      schemas,
      target,
      rows.flatMap((row) => objectsIn([row[name] ?? null].flat())),
    );
}

/** In place. A schema is read only for a column that holds what could be a number. */
async function convert(schemas: Schemas, entity: string, rows: JsonObject[]): Promise<void> {
  for (const name of Object.keys(rows[0] ?? {})) {
    if (rows.some((row) => holdsDecimalText(row[name])))
      await convertColumn(schemas, entity, name, rows);
  }
}

/** Some tenants send ids and decimals as text. Above this they are numbers, as a write needs them. */
export function withNumbers(
  reader: RecordReader,
  writer: RecordWriter,
  schemas: Schemas,
): RecordReader & RecordWriter {
  async function converted(entity: string, reply: Promise<Row[]>): Promise<Row[]> {
    const rows = await reply;
    await convert(schemas, entity, rows);
    return rows;
  }
  return {
    search: (entity, query, window) => converted(entity, reader.search(entity, query, window)),
    count: (entity, selection) => reader.count(entity, selection),
    async countGroups(entity, query, window) {
      const groups = await reader.countGroups(entity, query, window);
      await convert(
        schemas,
        entity,
        groups.map(({ values }) => values),
      );
      return groups;
    },
    insert: (entity, rows, returning) => converted(entity, writer.insert(entity, rows, returning)),
    update: (entity, id, values) => writer.update(entity, id, values),
    remove: (entity, ids) => writer.remove(entity, ids),
    restore: (entity, ids) => writer.restore(entity, ids),
    copy: (entity, id, options) => writer.copy(entity, id, options),
    move: (entity, ids, place, within) => writer.move(entity, ids, place, within),
  };
}
