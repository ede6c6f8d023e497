import { hasCode } from '../../base/errors.js';
import { idOf, type Json } from '../../base/json.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Slot } from '../../core/read/slots.js';
import { findStage, placeOf } from '../../core/read/stages.js';
import type { Row } from '../../ports/records-api.js';

/** A stage's name that several workflows have. It waits until the task's workflow is known. */
export interface OpenStage {
  slot: Slot;
  name: string;
}

export const isOpenStage = (entity: string, { name }: Slot, error: unknown): boolean =>
  entity === 'Tasks' && name === 'stage' && hasCode(error, 'ambiguous');

/** The stage of that name in the row's workflow, or else in the one that the task has. */
export async function settledStage(
  context: ReadContext,
  { name }: OpenStage,
  values: Map<Slot, Json>,
  task: Row | undefined,
): Promise<Json> {
  const [, given] = [...values].find(([slot]) => slot.name === 'workflow') ?? [];
  const workflowId = idOf(given) ?? (task && (await placeOf(context, task.id)).workflowId);
  return { id: (await findStage(context, name, workflowId)).id };
}
