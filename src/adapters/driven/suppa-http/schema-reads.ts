import * as z from 'zod';
import { idOf, textAt, valueAt, type Json } from '../../../domain/json.js';
import type {
  EntitySchema,
  EntitySummary,
  FieldSchema,
  SchemaReader,
} from '../../../domain/ports/schema-api.js';
import { languagesOf } from '../../../domain/schema/titles.js';
import type { Channel } from './door.js';
import { anyJson, listOf, wireId } from './replies.js';

/** The notes name these keys without their shape, so a bare name and `{name}` are both read. */
const nameIn = (value: Json | undefined): string | undefined =>
  textAt(value) ?? textAt(value, 'name');

const named = z.object({ id: wireId, name: z.string() }).catchall(anyJson);
const wireField = z.object({ name: z.string(), type: z.string() }).catchall(anyJson);

function toField(raw: z.output<typeof wireField>): FieldSchema {
  return {
    name: raw.name,
    type: raw.type,
    subType: textAt(raw.subType),
    relationTarget: nameIn(raw.relationTarget),
    targetTitleField: nameIn(raw.representativeField),
    title: languagesOf(raw.title),
    isClientField: raw.initiator === 'client',
    isEncrypted: raw.encrypted === true || valueAt(raw.options, 'encrypted') === true,
    raw,
  };
}

const entitySchema = named
  .extend({ fields: z.array(wireField) })
  .transform((raw): EntitySchema => ({
    id: raw.id,
    name: raw.name,
    title: languagesOf(raw.title),
    titleField: nameIn(raw.representativeField),
    fields: raw.fields.map(toField),
    raw,
  }));

const entityList = listOf(named).transform((entities) =>
  entities.map((raw): EntitySummary => ({
    id: raw.id,
    name: raw.name,
    title: languagesOf(raw.title),
    isTabularPart: raw.type === 'tabular-part',
    parent:
      nameIn(raw.parentEntity) ?? entities.find(({ id }) => id === idOf(raw.parentEntity))?.name,
    raw,
  })),
);

export function schemaReads({ send, note, wire }: Channel): SchemaReader {
  return {
    listEntities: () => send({ route: 'listEntities', reply: entityList }),
    describe: (entity) =>
      send({ route: 'describeEntity', params: { entity }, reply: entitySchema }),
    async commentsEntity(entity) {
      if (entity === 'Tasks') return 'TasksComments';
      const name = wire.entities.comments.replace('{entity}', entity);
      note(`That ${name} holds the comments on ${entity} is assumed.`);
      return name;
    },
  };
}
