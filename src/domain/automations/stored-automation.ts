import { stringify } from 'safe-stable-stringify';
import { SuppaError } from '../errors.js';
import type { JsonObject } from '../json.js';
import { mapValues } from '../json.js';
import type { CallContext } from '../operation/call-context.js';
import type { Steps, Target } from '../operation/plan.js';
import type { Row } from '../ports/records-api.js';
import type { Projection } from '../query/projection.js';
import { getRow } from '../query/read-rows.js';
import { titleOf } from '../schema/titles.js';
import type { AutomationTable } from './find-tables.js';
import { automationTable, projectionOfColumns, requireColumn } from './find-tables.js';
import type { Graph } from './graph.js';
import { graphOf } from './graph.js';

export interface StoredAutomation {
  table: AutomationTable;
  row: Row;
  draft: Graph;
  published: Graph;
  target: Target;
}

export const activeColumnOf = ({ table }: StoredAutomation): string =>
  requireColumn(table.schema, table.active, 'whether it runs');

export function summaryOf(table: AutomationTable, row: Row): Row {
  const { name, description = '', active = '' } = table;
  return {
    id: row.id,
    name: row[name],
    description: row[description],
    active: row[active],
    updatedAt: row.updatedAt,
  };
}

export const summaryFields = ({ name, description, active }: AutomationTable): Projection =>
  projectionOfColumns(name, description, active, 'updatedAt');

export async function readAutomation(context: CallContext, id: number): Promise<StoredAutomation> {
  const table = await automationTable(context);
  const entity = table.schema.name;
  const row = await getRow(context, entity, id, {
    defaults: { ...summaryFields(table), ...projectionOfColumns(table.graph, table.published) },
  });
  const target = { entity, id, title: titleOf(row, table.schema, context.language) };
  return {
    table,
    row,
    target,
    draft: graphOf(row[table.graph]),
    published: graphOf(row[table.published ?? '']),
  };
}

/** The columns are a guess, so the record is read again to see that they took the values. */
export async function* writeAutomation(
  context: CallContext,
  { table, row }: StoredAutomation,
  values: JsonObject,
): Steps<Row> {
  yield {
    kind: 'update',
    entity: table.schema.name,
    id: row.id,
    values,
    before: mapValues(values, (_value, column) => row[column] ?? null),
  };
  const after = (await readAutomation(context, row.id)).row;
  const ignored = [table.graph, table.published, table.active].find(
    (column = '') => column in values && stringify(values[column]) !== stringify(after[column]),
  );
  if (ignored === undefined) return summaryOf(table, after);
  throw new SuppaError(
    'unconfirmed',
    `The tenant took the write, but ${ignored} does not show it.`,
    "Check the automation in Suppa's own editor.",
  );
}
