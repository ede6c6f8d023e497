import * as z from 'zod';
import { plainTitle } from '../../../domain/builder/titles-in-languages.js';
import { hasCode, SuppaError } from '../../../domain/errors.js';
import type { LegacyApi, LegacyEntity, LegacyProp } from '../../../domain/ports/legacy-api.js';
import type { Title } from '../../../domain/ports/schema-api.js';
import { languagesOf } from '../../../domain/schema/titles.js';
import type { Channel } from './door.js';
import { anyJson, listOf } from './replies.js';

const text = z.string().min(1).optional().catch(undefined);
const flag = z.boolean().catch(false);

/** Plain text, or perhaps text under keys like `en_US`. */
const title = anyJson.optional().transform((given): Title => {
  if (typeof given === 'string') return given.trim() === '' ? {} : plainTitle(given);
  return Object.fromEntries(
    Object.entries(languagesOf(given)).map(([locale, words]) => [locale.slice(0, 2), words]),
  );
});

const entity = z
  .object({ id: z.string(), name: title, alias: text, builtin: flag, entity_owner_id: text })
  .transform((row): LegacyEntity => ({
    id: row.id,
    title: row.name,
    alias: row.alias,
    isBuiltIn: row.builtin,
    ownerId: row.entity_owner_id,
  }));

const item = z.union([
  z.string(),
  z.number().transform(String),
  z.object({ name: z.string() }).transform(({ name }) => name),
]);

const propRow = z.object({
  id: text,
  name: z.string().catch(''),
  title,
  type: z.string().toLowerCase().catch(''),
  sub_type: text,
  system: flag,
  readonly: flag,
  multiple: flag,
  required: text,
  items: z.array(item).optional().catch(undefined),
  custom_enum: z.object({ enum_id: text }).optional().catch(undefined),
  relation: z
    .object({ relation_type: z.string().toLowerCase(), relation_target_entity_id: z.string() })
    .optional()
    .catch(undefined),
});

function toProp(row: z.output<typeof propRow>): LegacyProp {
  return {
    name: row.name,
    title: row.title,
    type: row.type,
    subType: row.sub_type,
    isSystem: row.system,
    readOnly: row.readonly,
    required: row.required === 'always',
    multiple: row.multiple,
    items: row.type === 'enum' ? row.items : undefined,
    enumId: row.custom_enum?.enum_id,
    relation: row.relation && {
      type: row.relation.relation_type,
      targetId: row.relation.relation_target_entity_id,
    },
  };
}

const props = listOf(propRow).transform((rows) =>
  rows.filter(({ id }) => id !== 'entity_options').map(toProp),
);
const enumValues = listOf(z.object({ id: z.string(), name: z.string(), deleted: flag }));

/** The door's advice is about the 2.0 tenant. */
function aboutV1(error: unknown): never {
  if (!hasCode(error, 'unauthorized', 'forbidden', 'bad_reply', 'unreachable')) throw error;
  throw new SuppaError(
    error.code,
    error.message,
    'Check SUPPA_V1_BASE_URL, SUPPA_V1_API_KEY and any id given.',
  );
}

export function legacyReads({ send }: Channel): LegacyApi {
  return {
    entities: () => send({ route: 'v1Entities', reply: listOf(entity) }).catch(aboutV1),
    props: (id) => send({ route: 'v1Props', params: { id }, reply: props }).catch(aboutV1),
    enumValues: (id) =>
      send({ route: 'v1EnumValues', params: { id }, reply: enumValues }).catch(aboutV1),
  };
}
