import { forAgent, forPerson, type Remark } from '../../../base/notices.js';
import { listSome } from '../../../base/text/quote.js';
import type { PlanContext, ReadContext } from '../../../core/call/call-context.js';
import type { ChangedRow } from '../../../core/call/changed-row.js';
import type { Plan, Steps } from '../../../core/call/plan.js';
import { localiser } from '../../../core/write/fields/titles-in-languages.js';
import { withLateDefaults, withParts } from './change-parts.js';
import { changeRow } from './change-rows.js';
import { acceptName, changeText, type Change } from './change.js';
import { diffModels } from './diff-models.js';
import { groundContexts } from './ground-contexts.js';
import { withProgress } from './half-applied.js';
import { Judge, riskObjection, type SchemaPolicy } from './judge.js';
import { lostRenameWarnings } from './lost-renames.js';
import { formKey, readModelForms, writeModelForm } from './model-forms.js';
import { settledModel } from './model-sources.js';
import type { SchemaModel } from './model.js';
import { SurroundingsPlan } from './plan-surroundings.js';
import { readEntities } from './read-model.js';
import { referenceWarnings } from './reference-warnings.js';
import { SchemaSteps } from './schema-steps.js';

export type Applied = { applied: string[]; left_alone: string[] };

/** `outlook` is what it will answer if all goes well. */
export type SchemaPlan = Plan<Applied> & { outlook: Applied };

const renameWarning = ({ about, entity, key, from }: Change): Remark[] =>
  about === 'field' && key === 'name' && typeof from === 'string'
    ? [
        forPerson(
          'risk',
          `Forms, automations and scripts that still name ${entity}.${from} will break.`,
          `Форми, автоматизації та скрипти, що досі згадують ${entity}.${from}, перестануть працювати.`,
        ),
      ]
    : [];

/** No failure: the call may be a second run of one that made them. */
function noteUnusedNames(
  context: ReadContext,
  changes: Change[],
  { accept = [] }: SchemaPolicy,
): void {
  const known = changes.map(acceptName);
  const unused = accept.filter((name) => !known.includes(name));
  if (unused.length > 0)
    context.note(
      forAgent('hint', `accept names no risky change that can be made: ${listSome(unused)}.`),
    );
}

interface Verdicts {
  judged: { change: Change; objection: string | undefined }[];
  accepted: Change[];
  /** What the accepted changes do. */
  rows: ChangedRow[];
  writes: () => Steps<void>;
}

/** Each difference from the tenant as it is now, and the writes for those that may be made. */
async function judgeChanges(
  context: PlanContext,
  model: SchemaModel,
  policy: SchemaPolicy,
): Promise<Verdicts> {
  const names = model.entities.map(({ name }) => name);
  const entities = (await readEntities(context, names)).entities.filter(({ name }) =>
    names.includes(name),
  );
  const keys = model.forms?.map(formKey) ?? [];
  const forms =
    keys.length > 0
      ? (await readModelForms(context)).filter(({ form }) => keys.includes(formKey(form)))
      : [];
  const present = { entities, forms: forms.map(({ form }) => form), statesEveryDefault: true };
  const wanted = await groundContexts(context, settledModel(model, await localiser(context)));
  const existing = new Set((await context.schemas.entities()).map(({ name }) => name));
  const formIds = new Map(forms.map(({ id, form }) => [formKey(form), id]));
  const judge = new Judge(context, wanted, existing, policy, formIds);

  const parts = withParts(diffModels(wanted.model, present), wanted.model);
  const changes = (await withLateDefaults(context, parts, wanted.model)).filter(
    policy.only ?? (() => true),
  );
  const judged = await Promise.all(
    changes.map(async (change) => ({ change, objection: await judge.objection(change) })),
  );
  const accepted = judged
    .filter(({ objection }) => objection === undefined)
    .map(({ change }) => change);
  const around = await SurroundingsPlan.of(context, wanted.model);
  // In turn, because a menu item stands or falls with its parent.
  for (const change of around.changes().filter(policy.only ?? (() => true))) {
    const objection = (await around.obstacle(change, accepted)) ?? riskObjection(change, policy);
    judged.push({ change, objection });
    if (objection === undefined) accepted.push(change);
  }
  async function* writes(): Steps<void> {
    yield* new SchemaSteps(context, wanted, accepted).all();
    // After the entities, because a form may show any of the new fields.
    for (const form of model.forms ?? []) {
      if (accepted.some(({ about, key }) => about === 'form' && key === formKey(form)))
        yield* writeModelForm(context, form, formIds.get(formKey(form)));
    }
    yield* around.steps(accepted);
  }
  const stored = { ...around.present, forms: present.forms };
  const rows = accepted.map((change) => changeRow(change, wanted.model, stored));
  return { judged, accepted, rows, writes };
}

/** Brings the tenant towards a model. It is worked out from the tenant as it is, so it can be run again. */
export async function planSchema(
  context: PlanContext,
  model: SchemaModel,
  policy: SchemaPolicy = {},
): Promise<SchemaPlan> {
  const { judged, accepted, rows, writes } = await judgeChanges(context, model, policy);
  noteUnusedNames(
    context,
    judged.map(({ change }) => change),
    policy,
  );
  const held = judged.filter(({ objection }) => objection !== undefined);
  const [applied, left_alone] = [
    accepted.map(changeText),
    held.map(({ change, objection = '' }) => `${changeText(change)} — ${objection}`),
  ];
  return {
    target: {
      entity: listSome(model.entities.map(({ name }) => name)),
      id: null,
      title: `${applied.length} ${applied.length === 1 ? 'change' : 'changes'}`,
    },
    explain: () => ({
      summary: { apply: applied, left_alone },
      // What the file lacks is never removed, so a person need not read through it.
      details: { left_alone: left_alone.filter((_text, at) => held[at]?.change.op !== 'remove') },
    }),
    outlook: { applied, left_alone },
    resumable: true,
    warnings: [
      ...accepted.flatMap(renameWarning),
      ...lostRenameWarnings(accepted, model),
      ...(await referenceWarnings(context, accepted, model)),
    ],
    async *steps() {
      yield { kind: 'announce', rows };
      if (context.isRehearsal) return { applied, left_alone };
      try {
        yield* writes();
      } catch (error) {
        // A copy of the context, so that no look-up from before the writes is remembered.
        const compareAgain = (): Promise<Verdicts> => judgeChanges({ ...context }, model, policy);
        throw await withProgress(error, accepted, compareAgain);
      }
      if (!policy.isOneRound && held.some(({ change }) => change.op !== 'remove'))
        context.markIncomplete();
      return { applied, left_alone };
    },
  };
}
