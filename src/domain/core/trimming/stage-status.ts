import { textAt, type JsonObject } from '../../base/json.js';

/** A stage's status as its one word, such as "completed", in place of the whole enum row. */
export function withStatusWord(stage: JsonObject): JsonObject {
  const word = textAt(stage, 'status', 'value');
  return word === undefined ? stage : { ...stage, status: word };
}
