import { SuppaError } from '../../base/errors.js';
import { idOf, textAt } from '../../base/json.js';
import { listSome, quote } from '../../base/text/quote.js';
import { where } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { oncePerCall, type ReadContext } from '../call/call-context.js';
import { hiddenFromKey } from './explain-empty.js';
import { findByName, pickByName } from './find-by-name.js';
import { STAGES } from './nameables.js';
import { getRow, readRows } from './read-rows.js';

export const OPEN_STATUSES = ['active', 'inprogress'];
export const COMPLETED = 'completed';
export const CLOSED_STATUSES = [COMPLETED, 'cancelled'];

export const STAGE_FIELDS: Projection = {
  name: true,
  order: true,
  status: { value: true },
  workflow: { id: true, name: true },
};

export const statusOf = (stage: Row): string | undefined => textAt(stage, 'status', 'value');

/** Of a task that was read with its stage's status and its `closedAt`. */
export const isClosed = ({ stage, closedAt }: Row): boolean =>
  stage == null
    ? closedAt != null
    : CLOSED_STATUSES.includes(textAt(stage, 'status', 'value') ?? '');

/** False for a workflow's own row, which has no workflow, or itself. */
export function isStage(row: Row): boolean {
  const workflowId = idOf(row.workflow);
  return workflowId !== undefined && workflowId !== row.id;
}

export function nameStages(stages: Row[]): string {
  return listSome(
    stages.map((stage) => `${textAt(stage, 'name') ?? ''} (id ${stage.id})`),
    20,
  );
}

export const stageById = oncePerCall((context, id: number) =>
  getRow(context, STAGES.entity, id, { defaults: STAGE_FIELDS }),
);

/** In their order. Fails when there are none. */
export const stagesOf = oncePerCall(async (context, workflowId: number): Promise<Row[]> => {
  const rows = await readRows(context, STAGES.entity, {
    filters: [where('workflow.id', '=', workflowId)],
    order: [{ field: 'order', order: 'asc' }],
    defaults: STAGE_FIELDS,
  });
  const stages = rows.filter(isStage);
  if (stages.length > 0) return stages;
  throw new SuppaError(
    'not_found',
    `No workflow ${workflowId} with stages exists.`,
    (await hiddenFromKey(context, STAGES.entity)) ?? 'list_workflows gives the ids.',
  );
});

/** Stage names repeat across workflows, so a known workflow narrows the search. */
export async function findStage(
  context: ReadContext,
  typed: string,
  workflowId: number | undefined,
): Promise<Row> {
  if (workflowId === undefined) return findByName(context, STAGES, typed, 'stage');
  const stages = await stagesOf(context, workflowId);
  const stage = await pickByName(context, stages, STAGES, typed, 'stage');
  if (stage) return stage;
  throw new SuppaError(
    'not_found',
    `The workflow ${quote(textAt(stages[0], 'workflow', 'name'))} has no stage ${quote(typed)}.`,
    `Its stages are: ${nameStages(stages)}.`,
  );
}

/** Where a task stands. */
export const placeOf = oncePerCall(async (context, taskId: number) => {
  const defaults: Projection = { workflow: { id: true }, stage: { id: true } };
  const task = await getRow(context, 'Tasks', taskId, { defaults });
  return { workflowId: idOf(task.workflow), stageId: idOf(task.stage) };
});
