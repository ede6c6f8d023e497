import { hasCode, unlessRefused } from '../errors.js';
import type { RecordReader } from '../ports/records-api.js';
import type { Schemas } from '../schema/schemas.js';
import { findPathProblems, unknownField, type NamedPaths } from './field-path.js';

/**
 * The tenant names a missing field without its path, and suggests nothing. Queries are still sent
 * first and explained afterwards, because the schema can lag behind what the tenant accepts.
 */
export function explainingFailures(reader: RecordReader, schemas: Schemas): RecordReader {
  async function explain<T>(read: Promise<T>, entity: string, paths: NamedPaths): Promise<T> {
    try {
      return await read;
    } catch (error) {
      if (hasCode(error, 'unknown_entity')) throw await schemas.explainNotFound(entity, error);
      if (!hasCode(error, 'unknown_field')) throw error;
      await unlessRefused(schemas.of(entity, { fresh: true }));
      const problems = await unlessRefused(findPathProblems(schemas, entity, paths));
      throw problems?.length ? unknownField(entity, problems) : error;
    }
  }
  return {
    search: (entity, query, window) => explain(reader.search(entity, query, window), entity, query),
    count: (entity, selection) => explain(reader.count(entity, selection), entity, selection),
    countGroups: (entity, query, window) =>
      explain(reader.countGroups(entity, query, window), entity, query),
  };
}
