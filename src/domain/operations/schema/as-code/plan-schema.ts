import { fold } from '../../../base/text/names.js';
import { listSome } from '../../../base/text/quote.js';
import { oncePerCall, type CallContext } from '../../../core/operation/call-context.js';
import type { Plan } from '../../../core/operation/plan.js';
import { FIELDS_OF_EVERY_RECORD } from '../../../core/write/fields/builder-checks.js';
import { RECORDS_MAY_BREAK_IT } from '../../../core/write/fields/field-differences.js';
import { newEntityName } from '../../../core/write/fields/field-input.js';
import { fieldTypeNamed } from '../../../core/write/fields/field-types.js';
import { localiser } from '../../../core/write/fields/titles-in-languages.js';
import { whyNameTaken } from '../../../core/write/rules/form-rules.js';
import { ENVELOPE } from '../../../platform/field-kinds.js';
import type { FieldContext } from '../../../ports/schema-api.js';
import { changeText, diffModels, type Change } from './diff-models.js';
import { groundContexts, placeKey, type Grounded } from './ground-contexts.js';
import { formKey, readModelForms, writeModelForm } from './model-forms.js';
import { settledModel } from './model-sources.js';
import { contextLabel, type SchemaModel } from './model.js';
import { readEntities } from './read-model.js';
import { SchemaSteps, wantedField } from './schema-steps.js';

export interface SchemaPolicy {
  /** The changes that are of interest at all. */
  only?: (change: Change) => boolean;
  /** Why a change that could be made is not. */
  withholds?: (change: Change) => string | undefined;
}

export type Applied = { applied: string[]; left_alone: string[] };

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

const isEmpty = oncePerCall(
  async (context, entity: string) => (await context.records.count(entity, {})) === 0,
);

class Judge {
  constructor(
    private readonly context: CallContext,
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
      (await this.takenName(change));
    if (reason !== undefined || change.risk === undefined) return reason;
    const isHarmless =
      change.risk === RECORDS_MAY_BREAK_IT &&
      (!this.existing.has(change.entity) || (await isEmpty(this.context, change.entity)));
    return isHarmless ? undefined : `risky: ${change.risk}`;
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

/** Brings the tenant towards a model. It is worked out from the tenant as it is, so it can be run again. */
export async function planSchema(
  context: CallContext,
  model: SchemaModel,
  policy: SchemaPolicy = {},
): Promise<Plan<Applied>> {
  const names = model.entities.map(({ name }) => name);
  const entities = (await readEntities(context, names)).entities.filter(({ name }) =>
    names.includes(name),
  );
  const keys = model.forms?.map(formKey) ?? [];
  const forms =
    keys.length > 0
      ? (await readModelForms(context)).filter(({ form }) => keys.includes(formKey(form)))
      : [];
  const present = { entities, forms: forms.map(({ form }) => form) };
  const wanted = await groundContexts(context, settledModel(model, await localiser(context)));
  const existing = new Set((await context.schemas.entities()).map(({ name }) => name));
  const formIds = new Map(forms.map(({ id, form }) => [formKey(form), id]));
  const judge = new Judge(context, wanted, existing, policy, formIds);

  const changes = withParts(diffModels(wanted.model, present), wanted.model).filter(
    policy.only ?? (() => true),
  );
  const judged = await Promise.all(
    changes.map(async (change) => ({ change, objection: await judge.objection(change) })),
  );
  const accepted = judged
    .filter(({ objection }) => objection === undefined)
    .map(({ change }) => change);
  const held = judged.filter(({ objection }) => objection !== undefined);
  const [applied, left_alone] = [
    accepted.map(changeText),
    held.map(({ change, objection = '' }) => `${changeText(change)} — ${objection}`),
  ];
  return {
    target: { entity: listSome(names), id: null, title: `${applied.length} changes` },
    proposed: { apply: applied, left_alone },
    current: null,
    resumable: true,
    async *steps() {
      yield* new SchemaSteps(context, wanted, present, accepted).all();
      // Last, because a form may show any of the new fields.
      for (const form of model.forms ?? []) {
        if (accepted.some(({ about, key }) => about === 'form' && key === formKey(form)))
          yield* writeModelForm(context, form, formIds.get(formKey(form)));
      }
      if (held.some(({ change }) => change.op !== 'remove')) context.markIncomplete();
      return { applied, left_alone };
    },
  };
}
