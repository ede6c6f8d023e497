import { invalidArgument, SuppaError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { Plan, Steps } from '../call/plan.js';

/** Each plan was made from the record as it stands, so the second would overwrite the first unseen. */
function assertApart(plans: Plan[]): void {
  const seen = new Set<string>();
  const twice = plans
    .flatMap(({ target: { entity, id } }) => (id === null ? [] : `${entity} ${id}`))
    .find((row) => seen.size === seen.add(row.toLowerCase()).size);
  if (twice === undefined) return;
  throw invalidArgument(
    `Two of the joined plans write ${twice}.`,
    'Nothing was written. Put all the changes to a record in one plan.',
  );
}

/** One plan that runs these in order, and answers with the result of each. */
export function joinPlans<Results extends Json[]>(plans: {
  [At in keyof Results]: Plan<Results[At]>;
}): Plan<Results>;
export function joinPlans(plans: Plan[]): Plan<Json[]> {
  const [first] = plans;
  if (!first)
    throw new SuppaError('not_found', 'There is nothing to change.', 'Nothing was written.');
  assertApart(plans);
  return {
    target: { entity: first.target.entity, id: null, title: `${plans.length} in one change` },
    warnings: plans.flatMap(({ warnings = [] }) => warnings),
    async explain() {
      const explained = await Promise.all(plans.map(async (plan) => plan.explain?.()));
      return { warnings: explained.flatMap((one) => one?.warnings ?? []) };
    },
    async *steps(): Steps<Json[]> {
      const results: Json[] = [];
      for (const plan of plans) results.push(yield* plan.steps());
      return results;
    },
  };
}
