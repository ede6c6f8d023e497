import { placeOf } from '../../../core/read/stages.js';
import { hasCode } from '../../../base/errors.js';
import { idOf, type Json } from '../../../base/json.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { rowBehind } from '../../../core/load/drafts.js';
import { rowOf, type Slot } from '../../../core/read/slots.js';
import { findStage } from '../../../core/read/stages.js';
import { defaultWorkflow, lineageFor } from '../../../core/write/rules/new-task-rule.js';
import type { Row } from '../../../ports/records-api.js';

export const isOpenStage = (entity: string, { name }: Slot, error: unknown): boolean =>
  entity === 'Tasks' && name === 'stage' && hasCode(error, 'ambiguous');

/** Several workflows may have a stage of this name. It is the one in the workflow that the task will have. */
export async function settledStage(
  context: ReadContext,
  name: string,
  values: Map<Slot, Json>,
  task: Row | undefined,
): Promise<Json> {
  const known = [...values.keys()].filter((slot) => !rowBehind(idOf(values.get(slot))));
  const given = rowOf(known, (slot) => values.get(slot) ?? null);
  const workflowId =
    idOf(given.workflow) ??
    (task
      ? (await placeOf(context, task.id)).workflowId
      : await defaultWorkflow(context, await lineageFor(context, given), name));
  return { id: (await findStage(context, name, workflowId)).id };
}
