import { SuppaError } from '../../base/errors.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import type { CallContext } from '../../core/call/call-context.js';
import { customSlot, ownSlot, type Slot } from '../../core/read/slots.js';
import { SchemaCache } from '../../core/schemas/schema-cache.js';
import { Schemas } from '../../core/schemas/schemas.js';
import { ENVELOPE, valuesTableOf } from '../../platform/field-kinds.js';
import type {
  EntitySchema,
  EntitySummary,
  FieldSchema,
  SchemaReader,
} from '../../ports/schema-api.js';
import type { Identity } from '../../ports/suppa-api.js';
import type { SavedField, SavedFields } from './backup-format.js';
import type { EntityShape } from './snapshot.js';

export function savedFieldOf({ path, field }: Slot): SavedField {
  const { id, name, type, subType, title, definition } = field;
  const flagged = (isSo: boolean | undefined): true | undefined => (isSo ? true : undefined);
  return {
    id,
    name,
    type,
    subType,
    target: field.relationTarget,
    label: field.targetTitleField,
    title,
    isCustom: flagged(path.length > 1),
    isClientField: flagged(field.isClientField),
    isList: flagged(field.isList),
    unique: flagged(definition.unique),
    readOnly: flagged(definition.options?.readOnly),
    decimalPlaces: definition.decimalPlaces,
  };
}

function fieldOf(saved: SavedField): FieldSchema {
  const { id, name, type, subType, target, title, unique, decimalPlaces, readOnly = false } = saved;
  return {
    id,
    name,
    type,
    subType,
    relationTarget: target,
    targetTitleField: saved.label,
    title,
    isClientField: saved.isClientField === true,
    isEncrypted: false,
    isList: saved.isList,
    definition: { name, type, unique, decimalPlaces, options: { readOnly } },
    raw: {},
  };
}

export const shapesOf = ({ owners, entities }: SavedFields): EntityShape[] =>
  entities.map(({ fields, titleField, ...rest }) => ({
    ...rest,
    titleField,
    owner: Object.hasOwn(owners, rest.entity) ? owners[rest.entity] : undefined,
    slots: fields.map((saved) => (saved.isCustom ? customSlot : ownSlot)(fieldOf(saved))),
  }));

const ENVELOPE_FIELD = fieldOf({ name: ENVELOPE, type: ENVELOPE, title: {} });

/** The entity's schema, and that of its custom values if it has any. */
function schemasOfShape({ entity: name, slots, ...shape }: EntityShape): EntitySchema[] {
  const [own, custom] = [1, 2].map((depth) =>
    slots.flatMap(({ path, field }) => (path.length === depth ? field : [])),
  );
  const { title, titleField, isTabularPart } = shape;
  const schema = { id: 0, name, title, titleField, isTabularPart, options: {}, raw: {} };
  if (!custom?.length) return [{ ...schema, fields: own ?? [] }];
  return [
    { ...schema, options: { customFields: true }, fields: [...(own ?? []), ENVELOPE_FIELD] },
    { ...schema, name: valuesTableOf(name), isTabularPart: false, fields: custom },
  ];
}

/** `unsaved` has more entities to list, each with its owner. */
export function savedSchemas(
  { tenant, clock }: CallContext,
  shapes: EntityShape[],
  unsaved: Record<string, string> = {},
): Schemas {
  const summary = { id: 0, title: {}, isClientEntity: false, isTabularPart: false, raw: {} };
  const listed: EntitySummary[] = [
    ...shapes.map(({ entity: name, owner: parent, title, isClientEntity, isTabularPart }) => ({
      ...summary,
      name,
      parent,
      title,
      isClientEntity,
      isTabularPart,
    })),
    ...Object.entries(unsaved).map(([name, parent]) => ({ ...summary, name, parent })),
  ];
  const schemas = shapes.flatMap(schemasOfShape);
  const schema: SchemaReader = {
    listEntities: async () => listed,
    async describe(entity) {
      const found = schemas.find(({ name }) => name === entity);
      if (found) return found;
      throw notInBackup(entity, shapes);
    },
    commentsName: (entity) => `${entity}Comments`,
    commentsEntity: async (entity) => `${entity}Comments`,
    tabularParts: async (entity) =>
      listed.filter(({ parent, isTabularPart }) => isTabularPart && parent === entity),
    nodeTypes: async () => undefined,
    customFields: async () => [],
  };
  const identify = async (): Promise<Identity> => ({ kind: 'user', key: '' });
  return new Schemas({ schema, identify }, new SchemaCache(clock, Infinity), tenant);
}

export function notInBackup(entity: string, shapes: EntityShape[]): SuppaError {
  const hint = nearestHint(
    entity,
    shapes.map((shape) => shape.entity),
  );
  return new SuppaError(
    'not_found',
    `This backup holds no ${quote(entity)}.${hint}`,
    'list_backups says what each backup holds.',
  );
}
