import { invalidArgument } from '../../../base/errors.js';
import type { Json, JsonObject } from '../../../base/json.js';

/** The columns that say whether an automation runs, and what it runs. */
const PUBLISHED = ['isActive', 'activeNodes', 'activeConnections', 'activeSettings', 'publishedAt'];

const isOff = (value: Json | undefined): boolean => value == null || value === false;

/**
 * Publishing checks the graph and shows it to a person first, and a plain write would do neither.
 * Gives the values this adds: a new automation is off, whatever the tenant's default.
 */
export function keepUnpublished(values: JsonObject, record: JsonObject | undefined): JsonObject {
  const column = PUBLISHED.find(
    (name) =>
      !isOff(values[name]) && JSON.stringify(values[name]) !== JSON.stringify(record?.[name]),
  );
  if (column === undefined) return record ? {} : { isActive: false };
  throw invalidArgument(
    `${column} cannot be written: only publish_automation switches an automation on or changes what it runs.`,
    `Leave out ${PUBLISHED.join(', ')}, and publish the draft afterwards.`,
  );
}
