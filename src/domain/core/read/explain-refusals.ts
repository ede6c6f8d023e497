import { hasCode, unlessRefused } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import type { RecordReader, RecordWriter } from '../../ports/records-api.js';
import type { Schemas } from '../schemas/schemas.js';
import { findPathProblems, unknownField, type NamedPaths } from './field-path.js';

/**
 * The tenant names a missing field without its path, and suggests nothing. Queries are still sent
 * first and explained afterwards, because the schema can lag behind what the tenant accepts.
 */
async function explain<T>(
  schemas: Schemas,
  entity: string,
  paths: NamedPaths,
  request: Promise<T>,
): Promise<T> {
  try {
    return await request;
  } catch (error) {
    if (hasCode(error, 'unknown_entity')) throw await schemas.explainNotFound(entity, error);
    if (!hasCode(error, 'unknown_field', 'tenant_refused')) throw error;
    await unlessRefused(schemas.of(entity, { fresh: true }));
    const problems = await unlessRefused(findPathProblems(schemas, entity, paths));
    throw problems?.length ? unknownField(entity, problems) : error;
  }
}

export function explainingReads(reader: RecordReader, schemas: Schemas): RecordReader {
  return {
    search: (entity, query, window) =>
      explain(schemas, entity, query, reader.search(entity, query, window)),
    count: (entity, selection) =>
      explain(schemas, entity, selection, reader.count(entity, selection)),
    countGroups: (entity, query, window) =>
      explain(schemas, entity, query, reader.countGroups(entity, query, window)),
  };
}

function written(rows: JsonObject[]): NamedPaths {
  const names = new Set(rows.flatMap((row) => Object.keys(row)));
  return { fields: Object.fromEntries([...names].map((name) => [name, true])) };
}

/** A write was checked against the cached schema, but the field may be gone since. */
export function explainingWrites(writer: RecordWriter, schemas: Schemas): RecordWriter {
  return {
    insert: (entity, rows, returning) =>
      explain(schemas, entity, written(rows), writer.insert(entity, rows, returning)),
    update: (entity, id, values) =>
      explain(schemas, entity, written([values]), writer.update(entity, id, values)),
    remove: (entity, ids) => explain(schemas, entity, {}, writer.remove(entity, ids)),
    restore: (entity, ids) => writer.restore(entity, ids),
    copy: (entity, id, options) => writer.copy(entity, id, options),
    move: (entity, ids, place, within) => writer.move(entity, ids, place, within),
  };
}
