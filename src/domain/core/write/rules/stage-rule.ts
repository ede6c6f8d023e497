import { SuppaError } from '../../../base/errors.js';
import { idOf, textAt, type JsonObject } from '../../../base/json.js';
import { quote } from '../../../base/text/quote.js';
import type { Row } from '../../../ports/records-api.js';
import type { ReadContext } from '../../call/call-context.js';
import { isStage, nameStages, placeOf, stageById, stagesOf } from '../../read/stages.js';

async function strayStage(
  context: ReadContext,
  stage: Row,
  workflowId: number | undefined,
): Promise<SuppaError> {
  const named = `${quote(textAt(stage, 'name'))} (id ${stage.id})`;
  const stages = workflowId === undefined ? [] : await stagesOf(context, workflowId);
  const own = stages[0] ? quote(textAt(stages[0], 'workflow', 'name')) : 'none';
  return new SuppaError(
    'conflict',
    isStage(stage)
      ? `The stage ${named} belongs to the workflow ${quote(textAt(stage, 'workflow', 'name'))}, but the task's workflow would be ${own}.`
      : `${named} is a workflow, not a stage.`,
    stages.length > 0
      ? `Choose one of: ${nameStages(stages)}. To change workflow, give update_task both workflow_id and a stage.`
      : 'Give a stage from list_workflows, or clear the workflow and the stage together.',
  );
}

/**
 * Keeps a task's stage inside its workflow. A task with no workflow takes its stage's, and one
 * that is given a workflow but has no stage starts at the first. Gives the values this adds.
 */
export async function alignStage(
  context: ReadContext,
  values: JsonObject,
  task: Row | undefined,
): Promise<JsonObject> {
  if (values.stage === null || (!('stage' in values) && !('workflow' in values))) return {};
  // A batch has read these already, and would otherwise pay a request for each task.
  const isRead = task && 'workflow' in task && 'stage' in task;
  const now = isRead
    ? { workflowId: idOf(task.workflow), stageId: idOf(task.stage) }
    : task && (await placeOf(context, task.id));
  const workflowId = 'workflow' in values ? idOf(values.workflow) : now?.workflowId;
  const stageId = idOf(values.stage) ?? now?.stageId;

  if (stageId === undefined) {
    const [first] = workflowId === undefined ? [] : await stagesOf(context, workflowId);
    return first ? { stage: { id: first.id } } : {};
  }
  const stage = await stageById(context, stageId);
  const stageWorkflowId = idOf(stage.workflow);
  if (isStage(stage) && stageWorkflowId === workflowId) return {};
  if (isStage(stage) && workflowId === undefined && !('workflow' in values)) {
    return { workflow: { id: stageWorkflowId } };
  }
  throw await strayStage(context, stage, workflowId);
}
