import { invalidArgument, SuppaError } from '../../base/errors.js';
import { objectOr, type Json, type JsonObject } from '../../base/json.js';
import { idsNamedBy, type Plan, type Steps } from '../call/plan.js';

/** Numbered, since two new records may have one title. */
function labelOf({ target: { entity, id, title } }: Plan, at: number): string {
  return `${at + 1}. ${[entity, id, title].filter(Boolean).join(' ')}`;
}

/** A key for each plan. */
function byPlan(plans: Plan[], valueOf: (plan: Plan, at: number) => Json): JsonObject {
  return Object.fromEntries(
    plans.flatMap((plan, at) => {
      const value = valueOf(plan, at);
      return value === null ? [] : [[labelOf(plan, at), value]];
    }),
  );
}

const namedRows = ({ foreseen = [] }: Plan): string[] =>
  foreseen.flatMap((write) => idsNamedBy(write).map((id) => `${write.entity} ${id}`));

/** Each plan was made from the record as it stands, so the second would overwrite the first unseen. */
function assertApart(plans: Plan[]): void {
  const seen = new Set<string>();
  const twice = plans
    .flatMap(namedRows)
    .find((row) => seen.size === seen.add(row.toLowerCase()).size);
  if (twice === undefined) return;
  throw invalidArgument(
    `Two of the joined plans write ${twice}.`,
    'Nothing was written. Put all the changes to a record in one plan.',
  );
}

function assertDeclared(plans: Plan[]): void {
  const silent = plans.findIndex(({ touches }) => touches === undefined);
  if (silent !== -1)
    throw new TypeError(
      `Plan ${silent + 1} needs \`touches\` to be joined: what it writes, and how.`,
    );
}

async function detailsOf(plans: Plan[]): Promise<{ proposed: JsonObject; warnings: string[] }> {
  const details = await Promise.all(plans.map(async (plan) => plan.previewDetails?.()));
  return {
    proposed: byPlan(plans, ({ proposed }, at) => {
      const more = details[at]?.proposed;
      return more ? { ...objectOr(proposed), ...more } : null;
    }),
    warnings: details.flatMap((one) => one?.warnings ?? []),
  };
}

/** One plan that runs these in order, and answers with the result of each. */
export function joinPlans<Results extends Json[]>(plans: {
  [At in keyof Results]: Plan<Results[At]>;
}): Plan<Results>;
export function joinPlans(plans: Plan[]): Plan<Json[]> {
  const [first] = plans;
  if (!first)
    throw new SuppaError('not_found', 'There is nothing to change.', 'Nothing was written.');
  assertDeclared(plans);
  assertApart(plans);
  return {
    target: { entity: first.target.entity, id: null, title: `${plans.length} in one change` },
    parts: plans,
    proposed: byPlan(plans, ({ proposed }) => proposed),
    current: byPlan(plans, ({ current }) => current),
    basis: plans.map(({ basis }) => basis ?? null),
    touches: plans.flatMap(({ touches = [] }) => touches),
    foreseen: plans.flatMap(({ foreseen = [] }) => foreseen),
    batch: plans.reduce((rows, plan) => rows + (plan.batch ?? namedRows(plan).length), 0),
    warnings: plans.flatMap(({ warnings = [] }) => warnings),
    previewDetails: () => detailsOf(plans),
    async *steps(): Steps<Json[]> {
      const results: Json[] = [];
      for (const plan of plans) results.push(yield* plan.steps());
      return results;
    },
  };
}
