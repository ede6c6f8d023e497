import { atPlace } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { mergeProjections, type Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { onlyRow, type Plan } from '../call/plan.js';
import { titleOf, titleProjection, writtenProjection } from '../read/titles.js';
import { withoutLiveMarks } from '../trimming/live-relations.js';
import { impliedValues } from './rules/entity-rules.js';
import { assignmentsOf, storedValues } from './stored-values.js';
import { insertParts, splitParts, type PartRows } from './tabular-rows.js';

export async function newRow(
  context: ReadContext,
  entity: string,
  given: JsonObject,
): Promise<JsonObject> {
  const values = await storedValues(context, await assignmentsOf(context, entity, given));
  return { ...values, ...(await impliedValues(context, entity, values)) };
}

export interface Creation {
  entity: string;
  /** Values as the caller gave them. */
  values: JsonObject;
  /** What to answer with, beside the title and the fields written. */
  answer?: Projection;
  present?: (row: Row) => Row;
}

export async function planCreate(context: ReadContext, creation: Creation): Promise<Plan<Row>> {
  const { entity, answer = {}, present = (row: Row): Row => row } = creation;
  const { own, parts } = await splitParts(context, entity, creation.values);
  const values = await newRow(context, entity, own);
  const schema = await context.schemas.of(entity);
  const written = await writtenProjection(
    await assignmentsOf(context, entity, values),
    context.schemas,
  );
  const returning = [answer, written].reduce(mergeProjections, titleProjection(schema));
  return {
    target: { entity, id: null, title: titleOf(values, schema, context.language) },
    async *steps() {
      const row = onlyRow(yield { kind: 'insert', entity, rows: [values], returning });
      return present(yield* insertParts(context, withoutLiveMarks(row, returning), parts));
    },
  };
}

/** One request for all the rows. Each is checked first, and the answer has only ids and titles. */
export async function planCreateMany(
  context: ReadContext,
  entity: string,
  given: JsonObject[],
): Promise<Plan<Row[]>> {
  const returning = titleProjection(await context.schemas.of(entity));
  const rows: JsonObject[] = [];
  const partsOf: PartRows[][] = [];
  for (const [at, values] of given.entries()) {
    await atPlace(`fields_json[${at}]`, async () => {
      const { own, parts } = await splitParts(context, entity, values);
      rows.push(await newRow(context, entity, own));
      partsOf.push(parts);
    });
  }
  return {
    target: { entity, id: null, title: `${rows.length} new records` },
    async *steps() {
      const owners = yield { kind: 'insert', entity, rows, returning };
      const made: Row[] = [];
      for (const [at, owner] of owners.entries())
        made.push(yield* insertParts(context, owner, partsOf[at] ?? []));
      return made;
    },
  };
}
