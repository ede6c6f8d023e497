import type { JsonObject } from '../../base/json.js';
import type { Row } from '../../ports/records-api.js';
import { onlyRow } from '../call/plan.js';

/**
 * Pairs what an insert sent with the records that it made. A tenant may answer in any order, so a
 * record is known by `markOf`. Those whose values it has changed are taken in the order of their ids.
 */
export function pairedWithMade<Item>(
  sent: Item[],
  made: Row[],
  valuesOf: (item: Item) => JsonObject,
  markOf: (values: JsonObject) => string,
): [Item, Row][] {
  const byMark = new Map<string, Row[]>();
  for (const row of made) if (!byMark.get(markOf(row))?.push(row)) byMark.set(markOf(row), [row]);
  const found = sent.map((item) => byMark.get(markOf(valuesOf(item)))?.shift());
  const rest = [...byMark.values()].flat().sort((a, b) => a.id - b.id);
  return sent.map((item, at) => [item, found[at] ?? onlyRow(rest.splice(0, 1))]);
}
