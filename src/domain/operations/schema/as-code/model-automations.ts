import { forAgent } from '../../../base/notices.js';
import type { PlanContext, ReadContext } from '../../../core/call/call-context.js';
import type { Steps } from '../../../core/call/plan.js';
import { readListing } from '../../../core/read/read-listing.js';
import { AUTOMATIONS } from '../../../platform/entity-names.js';
import { withSecretsOf } from '../../automations/graph-secrets.js';
import {
  isSameGraph,
  readAutomation,
  writeAutomation,
} from '../../automations/stored-automation.js';
import { withIds, withTitles } from './graph-references.js';
import { requireId } from './model-defaults.js';
import type { ModelAutomation, ModelEntity, Stored } from './model.js';
import { oldestOfEach } from './oldest-of-each.js';

export async function readModelAutomations(
  context: ReadContext,
): Promise<Stored<ModelAutomation>[]> {
  const all = (await readListing(context, context.codecs.automations.automations())).map(
    async ({ summary: { id, name, description, active }, draft }) => {
      if (!draft)
        context.note(
          forAgent('left_out', `The graph of automation ${id} is left out: its shape is unknown.`),
        );
      const item = {
        name,
        description: [description ?? ''].find(Boolean),
        graph: draft && (await withTitles(context, draft)),
        isPublished: active,
      };
      return { id, key: name, item };
    },
  );
  return oldestOfEach(context, 'Automations', await Promise.all(all));
}

/** Creates a draft, or updates the draft of the one with this id. What runs is never touched. */
export async function* writeModelAutomation(
  context: PlanContext,
  { name, description, graph }: ModelAutomation,
  entities: ModelEntity[],
  id: number | undefined,
): Steps<void> {
  const codec = context.codecs.automations;
  const grounded =
    graph && (await withIds(context, graph, entities, (place) => requireId(context, place)));
  if (id === undefined) {
    const rows = [codec.row({ name, description, draft: grounded })];
    yield { kind: 'insert', entity: AUTOMATIONS, rows, returning: {} };
    return;
  }
  const old = await readAutomation(context, id);
  const wanted = grounded && withSecretsOf(grounded, old.draft);
  const draft =
    wanted && !isSameGraph(old.draft, wanted)
      ? {
          ...wanted,
          settings: wanted.settings ?? (old.draft?.settings === undefined ? undefined : {}),
        }
      : undefined;
  const values = codec.row({ description: description ?? '', draft }, old);
  yield* writeAutomation(
    context,
    old,
    values,
    (after) => !draft || isSameGraph(after.draft, draft),
  );
}
