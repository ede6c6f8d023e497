import * as z from 'zod';
import { hasCode, SuppaError } from '../../../domain/errors.js';
import type { JsonObject } from '../../../domain/json.js';
import { idOf } from '../../../domain/json.js';
import type {
  EntitySchema,
  EntitySummary,
  FieldContext,
  FieldSchema,
  LiveCustomField,
  SchemaReader,
} from '../../../domain/ports/schema-api.js';
import { ENVELOPE } from '../../../domain/schema/field-kinds.js';
import { languagesOf } from '../../../domain/schema/titles.js';
import type { Channel } from './door.js';
import { anyJson, listOf, wireId } from './replies.js';
import type { Wire } from './routes.js';
import { ASSUMED_ENTITIES, howToOverride } from './routes.js';
import { nameIn, switchesIn, toField, wireField } from './wire-fields.js';

const named = z.object({ id: wireId, name: z.string() }).catchall(anyJson);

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
    options,
    fields: fields.map(toField),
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
      nameIn(raw.parentEntity) ?? entities.find(({ id }) => id === idOf(raw.parentEntity))?.name,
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

export function schemaReads({ send, note, wire }: Channel): SchemaReader {
  return {
    listEntities: () => send({ route: 'listEntities', reply: entityList }),
    describe: async (entity) =>
      withHtmlMarked(
        await send({ route: 'describeEntity', params: { entity }, reply: entitySchema }),
        wire,
      ),
    async assumedEntity(role) {
      const name = wire.entities[role];
      await send({ route: 'describeEntity', params: { entity: name }, reply: anyJson }).catch(
        (error: unknown) => {
          if (!hasCode(error, 'unknown_entity')) throw error;
          throw new SuppaError(
            'unconfirmed',
            `This tenant has no entity ${name}, which is an assumed name.`,
            howToOverride(wire, `entities.${role}`),
          );
        },
      );
      note(`The entity ${name} and its fields are assumed.`);
      return name;
    },
    guessEntity: (role) => ({
      name: wire.entities[role],
      isFromProfile: wire.entities[role] !== ASSUMED_ENTITIES[role],
      howToCorrect: howToOverride(wire, `entities.${role}`),
    }),
    customFields(entity, where) {
      note('The routes for custom fields are assumed.');
      const body =
        'recordId' in where ? { [wire.keys.recordId]: where.recordId } : contextBody(wire, where);
      return send({ route: 'resolveCustomFields', params: { entity }, body, reply: liveFields });
    },
    commentsName: (entity) => commentsName(wire, entity),

    async commentsEntity(entity) {
      const name = commentsName(wire, entity);
      if (entity !== 'Tasks') note(`That ${name} holds the comments on ${entity} is assumed.`);
      return name;
    },
  };
}
