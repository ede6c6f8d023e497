import { fold } from '../../../base/text/names.js';
import { oncePerCall, type ReadContext } from '../../../core/call/call-context.js';
import { FIELDS_OF_EVERY_RECORD } from '../../../core/write/fields/builder-checks.js';
import { RECORDS_MAY_BREAK_IT } from '../../../core/write/fields/field-differences.js';
import { newEntityName } from '../../../core/write/fields/field-input.js';
import { fieldTypeNamed } from '../../../core/write/fields/field-types.js';
import { whyNameTaken } from '../../../core/write/rules/form-rules.js';
import { ENVELOPE } from '../../../platform/field-kinds.js';
import type { FieldContext } from '../../../ports/schema-api.js';
import { acceptName, type Change } from './change.js';
import { placeKey, type Grounded } from './ground-contexts.js';
import { whyNoDefault } from './model-defaults.js';
import { formKey } from './model-forms.js';
import { contextLabel } from './model.js';
import { wantedField } from './schema-steps.js';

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

export function riskObjection(change: Change, { accept, takes }: SchemaPolicy): string | undefined {
  if (change.risk === undefined || change.risk === takes) return undefined;
  const name = accept && acceptName(change);
  if (name === undefined) return `risky: ${change.risk}`;
  return accept?.includes(name)
    ? undefined
    : `risky: ${change.risk}. To make it, accept ${JSON.stringify(name)}`;
}

const isEmpty = oncePerCall(
  async (context, entity: string) => (await context.records.count(entity, {})) === 0,
);

/** Says why a difference between a model and the tenant may not be made. */
export class Judge {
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
