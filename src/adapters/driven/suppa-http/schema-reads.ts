import * as z from 'zod';
import { idOf, type JsonObject } from '../../../domain/base/json.js';
import { forAgent } from '../../../domain/base/notices.js';
import { languagesOf } from '../../../domain/core/read/titles.js';
import { ENVELOPE, isEnum } from '../../../domain/platform/field-kinds.js';
import type {
  EntitySchema,
  EntitySummary,
  FieldContext,
  FieldSchema,
  LiveCustomField,
  SchemaReader,
} from '../../../domain/ports/schema-api.js';
import { readNodeCatalogue } from './node-catalogue.js';
import { anyJson, listOf, wireId } from './replies.js';
import type { Wire } from './routes.js';
import type { Channel } from './tenant-client.js';
import { nameIn, switchesIn, toField, wireField } from './wire-fields.js';

const named = z.object({ id: wireId, name: z.string() }).catchall(anyJson);

/** The vendor's server makes enums with no `subType`, and keeps their values under `Entity.field`. */
function withGroup(field: z.output<typeof wireField>, entity: string): z.output<typeof wireField> {
  if (!isEnum(field) || field.subType != null) return field;
  return { ...field, subType: nameIn(field.relationTarget) ?? `${entity}.${field.name}` };
}

const entitySchema = named.extend({ fields: z.array(wireField) }).transform((raw): EntitySchema => {
  const options = switchesIn(raw.options);
  // Whether a schema lists the reserved key is unknown, so it is given one shape here.
  const fields = options.customFields
    ? [...raw.fields.filter(({ name }) => name !== ENVELOPE), { name: ENVELOPE, type: ENVELOPE }]
    : raw.fields;
  return {
    id: raw.id,
    name: raw.name,
    title: languagesOf(raw.title),
    titleField: nameIn(raw.representativeField),
    isTabularPart: raw.type === 'tabular-part',
    options,
    fields: fields.map((field) => toField(withGroup(field, raw.name))),
    raw,
  };
});

const liveFields = listOf(wireField.extend({ id: wireId })).transform((fields) =>
  fields.map((raw): LiveCustomField => ({
    id: raw.id,
    field: toField(raw),
    required: raw.required === true,
  })),
);

export const contextBody = ({ keys }: Wire, { field, value }: FieldContext): JsonObject => ({
  [keys.contextField]: field,
  [keys.contextValue]: value,
});

const entityList = listOf(named).transform((entities) =>
  entities.map((raw): EntitySummary => ({
    id: raw.id,
    name: raw.name,
    title: languagesOf(raw.title),
    isClientEntity: raw.initiator === 'client',
    isTabularPart: raw.type === 'tabular-part',
    parent:
      nameIn(raw.parentEntity) ??
      nameIn(raw.relationEntity) ??
      entities.find(({ id }) => id === idOf(raw.parentEntity))?.name,
    raw,
  })),
);

const commentsName = (wire: Wire, entity: string): string =>
  entity === 'Tasks' ? 'TasksComments' : wire.entities.comments.replace('{entity}', entity);

/** The platform's own HTML fields may have no `subType`: the vendor's clients know them by name. */
function withHtmlMarked(schema: EntitySchema, wire: Wire): EntitySchema {
  const [start = '', end = ''] = wire.entities.comments.split('{entity}');
  const holdsComments =
    schema.name === 'TasksComments' || (schema.name.startsWith(start) && schema.name.endsWith(end));
  const isHtml = ({ name, type, isClientField }: FieldSchema): boolean =>
    type === 'text' &&
    (name === 'htmlDescription' ||
      (name === 'description' && schema.name === 'Docs') ||
      (name === 'content' && holdsComments && !isClientField));
  const fields = schema.fields.map((field) =>
    isHtml(field) ? { ...field, subType: 'html_text' } : field,
  );
  return { ...schema, fields };
}

export function schemaReads(channel: Channel): SchemaReader {
  const { send, note, wire } = channel;
  return {
    listEntities: () => send({ route: 'listEntities', reply: entityList }),
    describe: async (entity) =>
      withHtmlMarked(
        await send({ route: 'describeEntity', params: { entity }, reply: entitySchema }),
        wire,
      ),
    async tabularParts(entity) {
      const parts = await send({ route: 'tabularParts', params: { entity }, reply: entityList });
      return parts.map((part) => ({ ...part, parent: entity }));
    },

    nodeTypes: () => readNodeCatalogue(channel),
    customFields(entity, where) {
      const body =
        'recordId' in where ? { [wire.keys.recordId]: where.recordId } : contextBody(wire, where);
      return send({ route: 'resolveCustomFields', params: { entity }, body, reply: liveFields });
    },
    commentsName: (entity) => commentsName(wire, entity),

    async commentsEntity(entity) {
      const name = commentsName(wire, entity);
      if (entity !== 'Tasks')
        note(forAgent('assumed', `That ${name} holds the comments on ${entity} is assumed.`));
      return name;
    },
  };
}
