import { forAgent, forPerson, type Remark } from '../../../base/notices.js';
import { fold } from '../../../base/text/names.js';
import { listSome } from '../../../base/text/quote.js';
import {
  oncePerCall,
  type PlanContext,
  type ReadContext,
} from '../../../core/call/call-context.js';
import type { ChangedRow } from '../../../core/call/changed-row.js';
import type { Plan, Steps } from '../../../core/call/plan.js';
import { FIELDS_OF_EVERY_RECORD } from '../../../core/write/fields/builder-checks.js';
import { RECORDS_MAY_BREAK_IT } from '../../../core/write/fields/field-differences.js';
import { newEntityName } from '../../../core/write/fields/field-input.js';
import { fieldTypeNamed } from '../../../core/write/fields/field-types.js';
import { localiser } from '../../../core/write/fields/titles-in-languages.js';
import { whyNameTaken } from '../../../core/write/rules/form-rules.js';
import { ENVELOPE } from '../../../platform/field-kinds.js';
import type { FieldContext } from '../../../ports/schema-api.js';
import { changeRow } from './change-rows.js';
import { acceptName, changeText, risksOf, type Change } from './change.js';
import { diffModels } from './diff-models.js';
import { groundContexts, placeKey, type Grounded } from './ground-contexts.js';
import { withProgress } from './half-applied.js';
import { lostRenameWarnings } from './lost-renames.js';
import { whyNoDefault } from './model-defaults.js';
import { formKey, readModelForms, writeModelForm } from './model-forms.js';
import { settledModel } from './model-sources.js';
import { contextLabel, type SchemaModel } from './model.js';
import { SurroundingsPlan } from './plan-surroundings.js';
import { readEntities } from './read-model.js';
import { referenceWarnings } from './reference-warnings.js';
import { SchemaSteps, wantedField } from './schema-steps.js';

export interface SchemaPolicy {
  /** The changes that are of interest at all. */
  only?: (change: Change) => boolean;
  /** Why a change that could be made is not. */
  withholds?: (change: Change) => string | undefined;
  /** The risky changes to make, by name. Missing where the caller has no way to accept any. */
  accept?: string[];
  /** A risk that the caller has taken for every change. */
  takes?: string;
  /** The caller has a second go at what is left alone, and says itself whether all was done. */
  isOneRound?: boolean;
}

export type Applied = { applied: string[]; left_alone: string[] };

/** `outlook` is what it will answer if all goes well. */
export type SchemaPlan = Plan<Applied> & { outlook: Applied };

/** A new entity or custom field as its parts, so that each part can be judged and made by itself. */
function withParts(changes: Change[], { entities }: SchemaModel): Change[] {
  return changes.flatMap((change): Change[] => {
    const entity = entities.find(({ name }) => name === change.entity);
    if (change.op !== 'add' || !entity) return [change];
    if (change.about === 'entity') {
      const hasTitleField = entity.fields.some(({ name }) => name === entity.titleField);
      const titleField = hasTitleField ? entity.titleField : undefined;
      const bare = { ...entity, titleField, fields: [], customFields: [] };
      return [
        change,
        ...withParts(diffModels({ entities: [entity] }, { entities: [bare] }), { entities }),
      ];
    }
    const contexts =
      change.about === 'custom field'
        ? entity.customFields.find(({ name }) => name === change.field)?.contexts
        : [];
    return [
      change,
      ...(contexts ?? []).map((one): Change => ({
        op: 'add',
        about: 'context',
        entity: entity.name,
        field: change.field,
        key: contextLabel(one),
      })),
    ];
  });
}

/** A new field whose default is not on the tenant comes without it, and the default is a change of its own. */
async function withLateDefaults(
  context: ReadContext,
  changes: Change[],
  model: SchemaModel,
): Promise<Change[]> {
  const split = changes.map(async (change): Promise<Change[]> => {
    const addsField = change.op === 'add' && ['field', 'custom field'].includes(change.about);
    const field = addsField ? wantedField(model, change) : undefined;
    if (!field || (await whyNoDefault(context, field)) === undefined) return [change];
    return [
      {
        ...change,
        risk: risksOf(field.required === true && RECORDS_MAY_BREAK_IT, change.risk ?? false),
      },
      { ...change, op: 'change', key: 'default', from: null, to: field.default },
    ];
  });
  return (await Promise.all(split)).flat();
}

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

function riskObjection(change: Change, { accept, takes }: SchemaPolicy): string | undefined {
  if (change.risk === undefined || change.risk === takes) return undefined;
  const name = accept && acceptName(change);
  if (name === undefined) return `risky: ${change.risk}`;
  return accept?.includes(name)
    ? undefined
    : `risky: ${change.risk}. To make it, accept ${JSON.stringify(name)}`;
}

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

const isEmpty = oncePerCall(
  async (context, entity: string) => (await context.records.count(entity, {})) === 0,
);

class Judge {
  constructor(
    private readonly context: ReadContext,
    private readonly wanted: Grounded,
    private readonly existing: Set<string>,
    private readonly policy: SchemaPolicy,
    /** The ids of the tenant's forms, by their keys. */
    private readonly formIds: Map<string, number>,
  ) {}

  /** Why the change is left alone, if it is. */
  async objection(change: Change): Promise<string | undefined> {
    if (change.op === 'remove') return 'nothing is ever removed';
    const reason =
      this.policy.withholds?.(change) ??
      this.obstacle(change) ??
      (await this.misnaming(change)) ??
      (await this.misrenaming(change)) ??
      (await this.missingDefault(change)) ??
      (await this.takenName(change));
    if (reason !== undefined || change.risk === undefined) return reason;
    const isHarmless =
      change.risk === RECORDS_MAY_BREAK_IT &&
      (!this.existing.has(change.entity) || (await isEmpty(this.context, change.entity)));
    return isHarmless ? undefined : riskObjection(change, this.policy);
  }

  private async missingDefault(change: Change): Promise<string | undefined> {
    const isDefault = change.key === 'default' && ['field', 'custom field'].includes(change.about);
    const field = isDefault ? wantedField(this.wanted.model, change) : undefined;
    return field && whyNoDefault(this.context, field);
  }

  /** No change to a field is made if the name that it is to take is the platform's. */
  private async misrenaming({ entity, field }: Change): Promise<string | undefined> {
    const wanted = this.wanted.model.entities.find(({ name }) => name === entity);
    const renamed = wanted?.fields.find(({ name }) => name === field)?.renamedFrom;
    if (renamed === undefined || !this.existing.has(entity)) return undefined;
    const { fields } = await this.context.schemas.of(entity);
    return field === ENVELOPE ||
      fields.some(({ name, isClientField }) => name === field && !isClientField)
      ? 'the platform uses that name'
      : undefined;
  }

  /** The platform's own fields are in no model, so only the tenant shows that a name is one of them. */
  private async misnaming({
    op,
    about,
    entity,
    field = '',
    key,
    to,
  }: Change): Promise<string | undefined> {
    const addsField = op === 'add' && about === 'field';
    if (!addsField && !(about === 'entity' && key === 'titleField')) return undefined;
    const wanted = this.wanted.model.entities.find(({ name }) => name === entity);
    const taken = this.existing.has(entity)
      ? (await this.context.schemas.of(entity)).fields.map(({ name }) => name)
      : [...FIELDS_OF_EVERY_RECORD, ...(wanted?.parent === undefined ? [] : ['owner'])];
    if (addsField)
      return [...taken, ENVELOPE].includes(field) ? 'the platform uses that name' : undefined;
    const all = [...taken, ...(wanted?.fields ?? []).map(({ name }) => name)];
    return all.some((name) => name === to) ? undefined : 'there is no such field';
  }

  private async takenName({ about, key = '' }: Change): Promise<string | undefined> {
    const forms = about === 'form' ? (this.wanted.model.forms ?? []) : [];
    const form = forms.find((one) => formKey(one) === key);
    if (!form) return undefined;
    const first = forms.find(({ name }) => name === form.name) ?? form;
    return (
      (await whyNameTaken(this.context, form.name, this.formIds.get(key))) ??
      (first === form || this.formIds.has(key)
        ? undefined
        : `the form ${formKey(first)} has the same name, and no two forms may share one`)
    );
  }

  private willExist(name: string, depth = 0): boolean {
    if (this.existing.has(name)) return true;
    if ([...this.existing].some((other) => fold(other) === fold(name))) return false;
    const entity = this.wanted.model.entities.find((one) => one.name === name);
    if (!entity || entity.system || !newEntityName.safeParse(name).success || depth > 10)
      return false;
    return entity.parent === undefined || this.willExist(entity.parent, depth + 1);
  }

  private obstacle(change: Change): string | undefined {
    const { about, entity, key = '' } = change;
    if (entity !== '' && !this.willExist(entity))
      return `${entity} is not there, and cannot be made: check its name and its parent`;
    const field = wantedField(this.wanted.model, change);
    if (field && change.op === 'add' && !fieldTypeNamed(field.type))
      return `the type ${field.type} is unknown`;
    if (field?.target !== undefined && !this.willExist(field.target))
      return `there is no entity ${field.target}`;
    const placeOf = (label: string): FieldContext | string | undefined =>
      this.wanted.places.get(placeKey(entity, label));
    const place = about === 'context' ? placeOf(key) : undefined;
    if (typeof place === 'string') return place;
    const isPlaceless = field?.contexts?.every(
      (one) => typeof placeOf(contextLabel(one)) === 'string',
    );
    return about === 'custom field' && isPlaceless ? 'none of its contexts is there' : undefined;
  }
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
