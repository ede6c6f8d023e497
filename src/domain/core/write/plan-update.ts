import { invalidArgument } from '../../base/errors.js';
import { isJsonObject, mapValues, valueAt, type JsonObject } from '../../base/json.js';
import { ENVELOPE } from '../../platform/field-kinds.js';
import { mergeProjections, type Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { CallContext } from '../call/call-context.js';
import type { Plan } from '../call/plan.js';
import { getRow } from '../read/read-rows.js';
import { titleOf, titleProjection, writtenProjection } from '../read/titles.js';
import { assertBatchFits } from '../settings/policy.js';
import { describeChange } from './describe-change.js';
import { movedRows } from './moved-rows.js';
import { impliedValues } from './rules/entity-rules.js';
import { assignmentsOf, storedValues } from './stored-values.js';

export interface Update {
  entity: string;
  id: number;
  /** Values as the caller gave them. */
  values: JsonObject;
  merge?: boolean | undefined;
  /** What to answer with, beside the title and the fields written. */
  answer?: Projection;
  present?: (row: Row) => Row;
}

export async function planUpdate(context: CallContext, update: Update): Promise<Plan<Row>> {
  const { entity, id, merge, answer = {}, present = (row: Row): Row => row } = update;
  const assignments = await assignmentsOf(context, entity, update.values);
  if (assignments.length === 0) {
    throw invalidArgument('The call changes no field.', 'Give at least one value to change.');
  }
  const schema = await context.schemas.of(entity);
  const written = await writtenProjection(assignments, context.schemas);
  const defaults = { ...titleProjection(schema), ...written };
  await context.claim(entity, [id]);
  // A link to a deleted record is still a link, and rewriting the list must not lose it unseen.
  const row = await getRow(context, entity, id, { defaults, includeDeletedRelations: true });
  const values = await storedValues(context, assignments, { current: row, merge });

  const implied = await impliedValues(context, entity, values, row);
  if (Object.keys(implied).length > 0) {
    return planUpdate(context, { ...update, values: { ...update.values, ...implied } });
  }

  const before = mapValues(values, (value, name) =>
    name === ENVELOPE && isJsonObject(value)
      ? mapValues(value, (_custom, key) => valueAt(row, name, key) ?? null)
      : (row[name] ?? null),
  );
  assertBatchFits(1 + (await movedRows(context.schemas, entity, [{ values, before }])), context);
  return {
    target: { entity, id, title: titleOf(row, schema, context.language) },
    current: before,
    ...(await describeChange(context, assignments, values, row)),
    async *steps() {
      yield { kind: 'update', entity, id, values, before };
      // The reply to an update varies by platform build, so the record is read again.
      const fields = mergeProjections(defaults, answer);
      return present(await getRow(context, entity, id, { defaults: fields }));
    },
  };
}
