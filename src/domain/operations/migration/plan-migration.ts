import { SuppaError } from '../../base/errors.js';
import { forPerson } from '../../base/notices.js';
import type { CallContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import { languagesOf } from '../../core/read/titles.js';
import { fieldTypeNamed, isRelation } from '../../core/write/fields/field-types.js';
import { liftsRule, type Change } from '../schema/as-code/change.js';
import type { SchemaPolicy } from '../schema/as-code/judge.js';
import { planSchema, type Applied } from '../schema/as-code/plan-schema.js';
import type { MigrationPlan, PlannedField } from './migration-plan.js';
import { readPlan, writePlan } from './plan-file.js';
import { planFromV1 } from './plan-from-v1.js';
import { modelOfPlan } from './plan-model.js';
import { namesReport, underFinalNames, type NamesReport } from './plan-report.js';
import { recognised } from './recognise.js';

type Mode = 'create' | 'gap-fill' | 'reconcile';

export interface MigrationRequest {
  entity_names?: string[] | undefined;
  mode: Mode;
  include_builtin?: boolean | undefined;
  skip_relations?: boolean | undefined;
  output_file?: string | undefined;
  overwrite?: boolean | undefined;
  plan_file?: string | undefined;
}

type Report = NamesReport & { unmapped: string[]; lost: string[]; plan_written_to?: string };

const STATED_BY_V1 = [
  'type',
  'subType',
  'target',
  'parent',
  'title',
  'required',
  'maxLength',
  'decimalPlaces',
];

const HOW_TO_ANSWER =
  'Write the plan with output_file, change each "sameAs": "?" in it to a name in 2.0 or to false, and give it as plan_file.';

/** 1.0 says nothing of what was added or tuned in 2.0, so that is no difference. */
function concernsV1({ op, about, key = '', from }: Change): boolean {
  if (op !== 'change' || about === 'enum value') return op !== 'remove';
  return STATED_BY_V1.includes(key) || (['titleField', 'options'].includes(key) && from === null);
}

/** The vendor's tool writes each title in one language, which is not worth a report for each field. */
function onlyAddsLanguages({ key, from, to }: Change): boolean {
  if (key !== 'title') return false;
  const known = Object.values(languagesOf(from));
  return Object.values(languagesOf(to)).every((text) => known.includes(text));
}

function policyOf(mode: Mode, existing: string[]): SchemaPolicy {
  return {
    only: (change) => concernsV1(change) && (mode === 'reconcile' || !onlyAddsLanguages(change)),
    // Only reconcile changes a field, and writing `required` is its job.
    takes: liftsRule('required'),
    withholds({ op, entity }) {
      if (op === 'change' && mode !== 'reconcile') return 'it needs mode=reconcile';
      return mode === 'create' && existing.includes(entity) ? 'it needs mode=gap-fill' : undefined;
    },
  };
}

function withoutRelations(plan: MigrationPlan): MigrationPlan {
  const relates = (field: PlannedField): boolean => isRelation(fieldTypeNamed(field.type) ?? field);
  const skipped = plan.entities.flatMap(({ name, fields }) =>
    fields
      .filter(relates)
      .map((field) => `${name}.${field.v1Name ?? field.name}: skip_relations leaves it out`),
  );
  const entities = plan.entities.map((entity) => ({
    ...entity,
    fields: entity.fields.filter((field) => !relates(field)),
  }));
  return { ...plan, entities, unmapped: [...plan.unmapped, ...skipped] };
}

async function planOf(context: CallContext, request: MigrationRequest): Promise<MigrationPlan> {
  const { plan_file, entity_names, include_builtin = false, skip_relations } = request;
  const draft =
    plan_file === undefined
      ? await planFromV1(context, entity_names, include_builtin)
      : await readPlan(context, plan_file, entity_names);
  const plan = await recognised(context, draft);
  return skip_relations ? withoutRelations(plan) : plan;
}

/** A wrong guess would either make a second entity or write into a stranger's. */
function assertSettled(questions: string[]): void {
  if (questions.length === 0) return;
  const more = questions.length > 5 ? ` A dry run lists all ${questions.length} questions.` : '';
  throw new SuppaError(
    'ambiguous',
    `${questions.slice(0, 5).join(' ')}${more} Nothing was written to the tenant.`,
    HOW_TO_ANSWER,
  );
}

export async function planMigration(
  context: CallContext,
  request: MigrationRequest,
): Promise<Plan<Applied & Report>> {
  const { mode, output_file: path, overwrite } = request;
  const plan = await planOf(context, request);
  const { model, lost } = await modelOfPlan(context, plan);
  const existing = (await context.schemas.entities()).map(({ name }) => name);
  const changes = await planSchema(context, model, policyOf(mode, existing));
  const report: Report = {
    ...namesReport(plan),
    unmapped: underFinalNames(plan, plan.unmapped),
    lost: [...underFinalNames(plan, plan.lost), ...lost],
    ...(path !== undefined && {
      plan_written_to: await writePlan(context, plan, { path, overwrite }),
    }),
  };
  if (report.questions.length > 0)
    context.note(
      forPerson(
        'not_applied',
        `Nothing can be migrated until the questions are answered. ${HOW_TO_ANSWER}`,
        'Нічого не можна перенести, доки немає відповідей на запитання. Збережіть план через output_file, замініть у ньому кожне "sameAs": "?" на назву у 2.0 або на false і передайте його як plan_file.',
      ),
    );
  return {
    ...changes,
    // In create mode, an entity that was made just before a failure counts as present.
    resumable: mode !== 'create',
    async explain() {
      const { summary, details } = (await changes.explain?.()) ?? {};
      return { summary: { ...summary, ...report }, details: { ...details, ...report } };
    },
    async *steps() {
      if (report.questions.length > 0 && context.isRehearsal)
        return { applied: [], left_alone: [], ...report };
      assertSettled(report.questions);
      return { ...(yield* changes.steps()), ...report };
    },
  };
}
