import { invalidArgument } from '../../../base/errors.js';
import { isJsonObject, omitKeys, valueAt, type Json, type JsonObject } from '../../../base/json.js';
import { quote } from '../../../base/text/quote.js';
import { PERIODS, type Period } from '../../../base/time/calendar.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { requirePath } from '../../../core/read/field-path.js';
import { labelProjection } from '../../../core/read/titles.js';
import {
  isDateOnly,
  isEnum,
  isOpaque,
  isTime,
  isToMany,
  isToOne,
} from '../../../platform/field-kinds.js';
import { projectionOfPath, type Projection } from '../../../platform/projection.js';
import type { FieldSchema } from '../../../ports/schema-api.js';

export interface Grouping {
  /** Its key in the answer, such as `stage` or `closedAt_month`. */
  key: string;
  path: string;
  fields: Projection;
  /** The path on which the tenant can group. It cannot group by a period, and its join may see deleted records. */
  tenantPath: string | undefined;
  period?: Period;
  valueOf: (row: JsonObject) => Json;
}

export async function singleValuedField(
  context: ReadContext,
  entity: string,
  path: string,
): Promise<FieldSchema> {
  const { trail, field } = await requirePath(context.schemas, entity, path);
  if (field && !isOpaque(field) && !trail.some(isToMany)) return field;
  throw invalidArgument(
    `${path} does not hold one plain value for each record.`,
    'Use a plain field or a to-one relation. For a tabular part, aggregate the part itself.',
  );
}

function byPeriod(
  context: ReadContext,
  path: string,
  field: FieldSchema,
  period: Period,
): Grouping {
  const { calendar } = context;
  return {
    key: `${path}_${period}`,
    path,
    fields: projectionOfPath(path),
    tenantPath: undefined,
    period,
    valueOf(row) {
      const value = valueAt(row, ...path.split('.'));
      if (typeof value !== 'string') return null;
      return calendar.periodOf(calendar.read(value, path), period, isDateOnly(field));
    },
  };
}

async function byValue(context: ReadContext, path: string, field: FieldSchema): Promise<Grouping> {
  const isRelation = isToOne(field);
  return {
    key: path,
    path,
    fields: projectionOfPath(
      path,
      isRelation ? await labelProjection(field, context.schemas) : true,
    ),
    tenantPath: path.includes('.') ? undefined : isRelation ? `${path}.id` : path,
    valueOf(row) {
      const value = valueAt(row, ...path.split('.')) ?? null;
      if (!isJsonObject(value)) return value;
      if (value.id == null) return null;
      return isEnum(field) ? (value.value ?? null) : omitKeys(value, ['deletedAt']);
    },
  };
}

export async function readGrouping(
  context: ReadContext,
  entity: string,
  text: string,
): Promise<Grouping> {
  const [path = '', unit, ...rest] = text.split(':').map((part) => part.trim());
  const field = await singleValuedField(context, entity, path);
  if (unit === undefined) return byValue(context, path, field);
  const period = PERIODS.find((known) => known === unit.toLowerCase());
  if (period && isTime(field) && rest.length === 0) return byPeriod(context, path, field, period);
  throw invalidArgument(
    `group_by cannot be read at ${quote(text)}.`,
    `Only a date field takes a period, one of: ${PERIODS.join(', ')}.`,
  );
}
