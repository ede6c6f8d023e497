import type { Json } from '../../base/json.js';
import type { Row } from '../../ports/records-api.js';
import type { CallContext } from '../call/call-context.js';
import type { Plan } from '../call/plan.js';
import type { Verb } from '../settings/policy.js';
import * as create from './plan-create.js';
import * as remove from './plan-delete.js';
import * as update from './plan-update.js';

/** Only for our own planners, whose steps do nothing before their first write and can start again. */
async function foreseen<Result extends Json>(
  plan: Plan<Result>,
  verb: Verb,
): Promise<Plan<Result>> {
  const first = await plan.steps().next();
  return {
    ...plan,
    touches: plan.touches ?? [{ entity: plan.target.entity, verb }],
    foreseen: first.done || first.value.kind === 'parallel' ? [] : [first.value],
  };
}

export const planCreate = async (
  context: CallContext,
  creation: create.Creation,
): Promise<Plan<Row>> => foreseen(await create.planCreate(context, creation), 'create');

export const planUpdate = async (context: CallContext, change: update.Update): Promise<Plan<Row>> =>
  foreseen(await update.planUpdate(context, change), 'update');

export const planDelete = async (
  context: CallContext,
  entity: string,
  id: number,
): Promise<Plan<Row>> => foreseen(await remove.planDelete(context, entity, id), 'delete');
