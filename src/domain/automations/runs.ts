import type { JsonObject } from '../json.js';
import { objectsIn, omitKeys, textAt } from '../json.js';
import type { CallContext } from '../operation/call-context.js';
import type { Row } from '../ports/records-api.js';
import type { EntitySchema } from '../ports/schema-api.js';
import { where } from '../query/filters.js';
import type { Projection } from '../query/projection.js';
import { readRows } from '../query/read-rows.js';
import { recordProjection } from '../records/default-projection.js';
import { readableProjection } from '../schema/titles.js';
import { automationTable, columnOf, findTable, relationTo, requireTable } from './find-tables.js';

export interface RunTable {
  schema: EntitySchema;
  automation: string;
  summary: Projection;
}

export async function runTable(context: CallContext): Promise<RunTable> {
  const [{ schema: automations }, schema] = [
    await automationTable(context),
    await requireTable(context, 'automationRuns'),
  ];
  const shown = schema.fields.filter(({ name }) =>
    ['status', 'error', 'startedAt', 'finishedAt', 'createdAt'].includes(name),
  );
  return {
    schema,
    automation: relationTo(schema, automations.name),
    summary: await readableProjection(shown, context.schemas),
  };
}

const hasFailed = (step: JsonObject): boolean =>
  Boolean(step.error) ||
  /fail|error/i.test(textAt(step.status) ?? textAt(step.status, 'value') ?? '');

/** From the run's own json field, or else from an entity of steps. The failing ones come first. */
export async function stepsOfRun(
  context: CallContext,
  run: Row,
  runs: EntitySchema,
): Promise<JsonObject[]> {
  const inline = columnOf(runs, ['steps'], 'json');
  const steps =
    inline === undefined ? await stepRows(context, run.id, runs) : objectsIn(run[inline]);
  return [...steps.filter(hasFailed), ...steps.filter((step) => !hasFailed(step))];
}

async function stepRows(context: CallContext, runId: number, runs: EntitySchema): Promise<Row[]> {
  const schema = await findTable(context, 'automationSteps');
  if (!schema) {
    context.note(
      `No entity for the steps of a run was found. ${context.schemas.guessEntity('automationSteps').howToCorrect}`,
    );
    return [];
  }
  const run = relationTo(schema, runs.name);
  const rows = await readRows(
    context,
    schema.name,
    {
      filters: [where(`${run}.id`, '=', runId)],
      defaults: await recordProjection(context, schema),
    },
    { limit: Infinity, offset: 0 },
  );
  return rows.map((row) => ({ ...omitKeys(row, [run, 'createdAt', 'updatedAt']), id: row.id }));
}
