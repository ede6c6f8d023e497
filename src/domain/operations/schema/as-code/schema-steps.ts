import { SuppaError } from '../../../base/errors.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import type { Steps } from '../../../core/call/plan.js';
import { everyCustomField, placedFields } from '../../../core/read/field-sets.js';
import { languagesOf } from '../../../core/read/titles.js';
import { existingField } from '../../../core/write/fields/builder-checks.js';
import { addValuesOf, readEnumGroups } from '../../../core/write/fields/enum-steps.js';
import type { ModelField } from '../../../core/write/fields/field-input.js';
import { canonical } from '../../../core/write/fields/field-types.js';
import { link } from '../../../core/write/fields/link-steps.js';
import { isEnum, valuesTableOf } from '../../../platform/field-kinds.js';
import type { EntityChanges } from '../../../ports/builder-api.js';
import type { FieldContext } from '../../../ports/schema-api.js';
import { chooseTitleField } from '../plan-entity.js';
import type { Change } from './change.js';
import { idOfPlace, placeKey, type Grounded } from './ground-contexts.js';
import { storedDefault, whyNoDefault } from './model-defaults.js';
import {
  contextLabel,
  type ModelCustomField,
  type ModelEntity,
  type ModelOwnField,
  type SchemaModel,
} from './model.js';

/** The field of a model that a change is about. */
export function wantedField(
  { entities }: SchemaModel,
  change: Change,
): (ModelOwnField & Partial<ModelCustomField>) | undefined {
  const entity = entities.find(({ name }) => name === change.entity);
  const isCustom = change.about === 'custom field' || change.about === 'context';
  const fields = isCustom
    ? entity?.customFields
    : change.about === 'field'
      ? entity?.fields
      : [...(entity?.fields ?? []), ...(entity?.customFields ?? [])];
  return fields?.find(({ name }) => name === change.field);
}

const hasEnumDefault = (field: ModelField): boolean => isEnum(field) && field.default !== undefined;

/** The writes for a list of accepted changes, in an order in which each finds what it needs. */
export class SchemaSteps {
  /** Fields that went in with their entity. */
  private readonly made = new Set<ModelField>();

  constructor(
    private readonly context: ReadContext,
    private readonly wanted: Grounded,

    private readonly changes: Change[],
  ) {}

  async *all(): Steps<void> {
    yield* this.createEntities();
    for (const entity of this.wanted.model.entities) {
      yield* this.renameFields(entity);
      yield* this.valuesOfDefaults(entity);
      const late = this.fieldsOf(entity, 'add', 'field').filter((field) => !this.made.has(field));
      if (late.length > 0)
        yield {
          kind: 'build',
          action: 'add fields',
          entity: entity.name,
          fields: await this.storable(late),
        };
      yield* this.updateEntity(entity);
      yield* this.updateFields(entity, 'field');
      // Before the custom fields, since a context may be one of these values.
      yield* this.enumValues(entity);
      yield* this.addCustomFields(entity);
      yield* this.linkContexts(entity);
      yield* this.updateFields(entity, 'custom field');
    }
  }

  private of(
    { name }: ModelEntity,
    op: Change['op'] | undefined,
    about: Change['about'],
  ): Change[] {
    return this.changes.filter(
      (change) =>
        change.entity === name && change.about === about && (op ?? change.op) === change.op,
    );
  }

  private fieldsOf(
    entity: ModelEntity,
    op: Change['op'],
    about: Change['about'],
  ): (ModelField & Partial<ModelCustomField>)[] {
    return [
      ...new Set(
        this.of(entity, op, about).flatMap(
          (change) => wantedField(this.wanted.model, change) ?? [],
        ),
      ),
    ];
  }

  /** With the ids of their defaults. One that the tenant lacks was reported, and is left out. */
  private storable(fields: ModelField[]): Promise<ModelField[]> {
    return Promise.all(
      fields.map(async (field) => ({
        ...field,
        default:
          (await whyNoDefault(this.context, field)) === undefined
            ? await storedDefault(this.context, field)
            : undefined,
      })),
    );
  }

  /** A default is the id of a value, so these values cannot wait for their field. */
  private async *valuesOfDefaults(entity: ModelEntity): Steps<void> {
    const fields = [
      ...this.fieldsOf(entity, 'add', 'field'),
      ...this.fieldsOf(entity, 'add', 'custom field'),
      ...this.fieldsOf(entity, 'add', 'enum value'),
    ];
    yield* addValuesOf(this.context, entity.name, fields.filter(hasEnumDefault));
  }

  private async *renameFields(entity: ModelEntity): Steps<void> {
    for (const { key, from: old, field } of this.of(entity, 'change', 'field')) {
      if (key !== 'name' || typeof old !== 'string' || field === undefined) continue;
      const { definition: from } = await existingField(this.context, entity.name, old);
      yield {
        kind: 'build',
        action: 'update field',
        entity: entity.name,
        from,
        to: { ...from, name: field },
      };
    }
  }

  /** What others point at goes first. In a cycle, a relation waits until its target is there. */
  private async *createEntities(): Steps<void> {
    let waiting = this.wanted.model.entities.filter(
      (entity) => this.of(entity, 'add', 'entity').length > 0,
    );
    while (waiting.length > 0) {
      const isAbsent = (name: string | undefined, own: string): boolean =>
        name !== own && waiting.some((entity) => entity.name === name);
      const ready = waiting.filter(({ name, parent }) => !isAbsent(parent, name));
      const next =
        ready.find(({ name, fields }) => !fields.some(({ target }) => isAbsent(target, name))) ??
        ready[0];
      if (!next) return;
      const all = this.fieldsOf(next, 'add', 'field');
      // The fields after one that must wait do so too, which keeps their order.
      const firstLate = all.findIndex(
        (field) => isAbsent(field.target, next.name) || hasEnumDefault(field),
      );
      const fields = firstLate < 0 ? all : all.slice(0, firstLate);
      const options = Object.fromEntries(next.options.map((option) => [option, true]));
      yield {
        kind: 'build',
        action: 'create entity',
        entity: next.name,
        parent: next.parent,
        title: next.title ?? {},
        options,
        fields: await this.storable(fields),
      };
      for (const field of fields) this.made.add(field);
      waiting = waiting.filter((entity) => entity !== next);
    }
  }

  private async *updateEntity(entity: ModelEntity): Steps<void> {
    const keys = this.of(entity, 'change', 'entity').map(({ key }) => key);
    const options = this.of(entity, 'add', 'option').map(({ key = '' }) => key);
    const isNew = this.of(entity, 'add', 'entity').length > 0;
    if (!isNew && keys.length + options.length === 0) return;
    const schema = await this.context.schemas.of(entity.name);
    const canName =
      (isNew || keys.includes('titleField')) &&
      schema.titleField !== entity.titleField &&
      schema.fields.some(({ name }) => name === entity.titleField);
    const changes: EntityChanges = {
      ...(keys.includes('title') && { title: { ...schema.title, ...entity.title } }),
      ...(canName && !isNew && { titleField: entity.titleField }),
      ...(options.length > 0 && {
        options: Object.fromEntries(options.map((option) => [option, true])),
      }),
    };
    if (Object.keys(changes).length > 0)
      yield { kind: 'build', action: 'update entity', entity: entity.name, changes };
    if (canName && isNew && entity.titleField !== undefined)
      yield* chooseTitleField(this.context, entity.name, entity.titleField);
  }

  private async *updateFields(entity: ModelEntity, about: 'field' | 'custom field'): Steps<void> {
    const changes = this.of(entity, 'change', about).filter(({ key }) => key !== 'name');
    for (const field of this.fieldsOf(entity, 'change', about)) {
      const own = changes.filter((change) => change.field === field.name);
      if (own.length === 0) continue;
      const from = await this.definitionOf(entity, about, field.name);
      // Only the accepted differences, so that a risky one cannot ride along with a harmless one.
      const accepted = Object.entries(canonical(field)).filter(([key]) =>
        own.some((change) => change.key === key),
      );
      const to = canonical({
        ...from,
        ...Object.fromEntries(accepted),
        default: own.some(({ key }) => key === 'default')
          ? await storedDefault(this.context, field)
          : from.default,
        title: own.some(({ key }) => key === 'title')
          ? { ...from.title, ...field.title }
          : from.title,
      });
      yield {
        kind: 'build',
        action: 'update field',
        entity: about === 'field' ? entity.name : valuesTableOf(entity.name),
        from,
        to,
      };
    }
  }

  /** As the tenant has it now: after a rename, and with the id of its default. */
  private async definitionOf(
    { name: entity }: ModelEntity,
    about: 'field' | 'custom field',
    name: string,
  ): Promise<ModelField> {
    const custom = about === 'custom field' ? await placedFields(this.context, entity) : [];
    const found = custom.find(({ field }) => field.name === name)?.field;
    return (found ?? (await existingField(this.context, entity, name))).definition;
  }

  private async placeOf({ entity, key = '' }: Change): Promise<FieldContext | undefined> {
    const place = this.wanted.places.get(placeKey(entity, key));
    if (place === undefined || typeof place === 'string') return undefined;
    const value = await idOfPlace(this.context, place);
    return value === undefined ? undefined : { field: place.field, value };
  }

  private async *addCustomFields(entity: ModelEntity): Steps<void> {
    const fields = this.fieldsOf(entity, 'add', 'custom field');
    if (fields.length === 0) return;
    // One that is in no set is missing from the model, yet it exists and needs only a link.
    const known = (await everyCustomField(this.context, entity.name)).map(
      ({ field }) => field.name,
    );
    for (const field of fields.filter(({ name }) => !known.includes(name))) {
      const first = this.of(entity, 'add', 'context').find((change) => change.field === field.name);
      const membership = first && (await this.placeOf(first));
      if (membership)
        yield {
          kind: 'build',
          action: 'add custom fields',
          entity: entity.name,
          fields: await this.storable([field]),
          membership,
        };
    }
  }

  private async *linkContexts(entity: ModelEntity): Steps<void> {
    const changes = this.of(entity, undefined, 'context');
    if (changes.length === 0) return;
    const fields = [
      ...(await placedFields(this.context, entity.name)),
      ...(await everyCustomField(this.context, entity.name)),
    ];
    for (const change of changes) {
      const [id, place] = [
        fields.find(({ field }) => field.name === change.field)?.id,
        await this.placeOf(change),
      ];
      if (id === undefined || !place) {
        throw new SuppaError(
          'unconfirmed',
          `The tenant does not offer ${entity.name}.${change.field ?? ''}.`,
          'Check with resolve_custom_fields.',
        );
      }
      const declared = wantedField(this.wanted.model, change)?.contexts?.find(
        (one) => contextLabel(one) === change.key,
      );
      yield* link(this.context, entity.name, id, place, declared?.required === true);
    }
  }

  private async *enumValues(entity: ModelEntity): Steps<void> {
    const needing = (['field', 'custom field', 'enum value'] as const).flatMap((about) =>
      this.fieldsOf(entity, 'add', about),
    );
    yield* addValuesOf(this.context, entity.name, needing);
    for (const change of this.of(entity, 'change', 'enum value')) {
      const group = wantedField(this.wanted.model, change)?.subType ?? '';
      const row = (await readEnumGroups(this.context, [group])).find(
        ({ value }) => value === change.key,
      );
      const title = { ...languagesOf(row?.title), ...languagesOf(change.to) };
      if (row)
        yield {
          kind: 'update',
          entity: 'Enums',
          id: row.id,
          values: { title },
          before: { title: row.title },
        };
    }
  }
}
