import { invalidArgument } from '../../base/errors.js';
import {
  idOf,
  idsIn,
  isJsonObject,
  mapValues,
  objectsIn,
  omitKeys,
  valueAt,
  type JsonObject,
} from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import { ENVELOPE, isToMany } from '../../platform/field-kinds.js';
import { mergeProjections, type Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { PlanContext } from '../call/call-context.js';
import type { Plan } from '../call/plan.js';
import { getRow } from '../read/read-rows.js';
import { textsOf, titleOf, titleProjection, writtenProjection } from '../read/titles.js';
import { assertLinksExist } from './row-checks.js';
import { impliedValues } from './rules/entity-rules.js';
import { assignmentsOf, storedValues, type Assignment } from './stored-values.js';
import { isAddRemove } from './to-many-change.js';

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

function nameRecord(row: JsonObject): string {
  const [label] = Object.values(omitKeys(row, ['id', 'deletedAt'])).flatMap(textsOf);
  return `${label ?? 'record'} (id ${idOf(row) ?? '?'})`;
}

function lossWarning({ field, given }: Assignment, values: JsonObject, row: Row): Remark[] {
  if (!isToMany(field) || isAddRemove(given)) return [];
  const kept = idsIn(values[field.name]);
  const dropped = objectsIn(row[field.name]).filter((one) => !kept.includes(idOf(one) ?? 0));
  if (dropped.length === 0) return [];
  const names = listSome(dropped.map(nameRecord), 25);
  return [
    forPerson(
      'loss',
      `Replacing ${field.name} drops ${names}. To keep them, give {"add": […]} instead of an array.`,
      `Заміна списку ${field.name} вилучає з нього: ${names}. Щоб їх зберегти, замість масиву передайте {"add": […]}.`,
    ),
  ];
}

export async function planUpdate(context: PlanContext, update: Update): Promise<Plan<Row>> {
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
  await assertLinksExist(context, entity, [values], before);
  return {
    target: { entity, id, title: titleOf(row, schema, context.language) },
    warnings: assignments.flatMap((one) => lossWarning(one, values, row)),
    async *steps() {
      yield { kind: 'update', entity, id, values, before };
      if (context.isRehearsal) return row;
      // The reply to an update varies by platform build, so the record is read again.
      const fields = mergeProjections(defaults, answer);
      return present(await getRow(context, entity, id, { defaults: fields }));
    },
  };
}
