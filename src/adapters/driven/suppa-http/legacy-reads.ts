import * as z from 'zod';
import { hasCode, SuppaError } from '../../../domain/base/errors.js';
import { languagesOf } from '../../../domain/core/read/titles.js';
import { plainTitle } from '../../../domain/core/write/fields/titles-in-languages.js';
import type { LegacyApi, LegacyEntity, LegacyProp } from '../../../domain/ports/legacy-api.js';
import type { Title } from '../../../domain/ports/schema-api.js';
import { anyJson, listOf } from './replies.js';
import type { Channel } from './tenant-client.js';

const text = z.string().min(1).optional().catch(undefined);
const flag = z.boolean().catch(false);
/** Old ids are numbers. */
const anyId = z.union([z.string().min(1), z.int().transform(String)]);
const optionalId = anyId.optional().catch(undefined);
/** 0 stands for none. */
const limit = z.int().positive().optional().catch(undefined);

/** Plain text, or perhaps text under keys like `en_US`. */
const title = anyJson.optional().transform((given): Title => {
  if (typeof given === 'string') return given.trim() === '' ? {} : plainTitle(given);
  return Object.fromEntries(
    Object.entries(languagesOf(given)).map(([locale, words]) => [locale.slice(0, 2), words]),
  );
});

const entity = z
  .object({ id: anyId, name: title, alias: text, builtin: flag, entity_owner_id: optionalId })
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
  required: z.union([z.string().toLowerCase(), z.boolean().transform(String)]).catch(''),
  max_length: limit,
  precision: limit,
  items: z.array(item).optional().catch(undefined),
  custom_enum: z.object({ enum_id: optionalId }).optional().catch(undefined),
  relation: z
    .object({
      relation_type: z.string().toLowerCase().catch(''),
      relation_target_entity_id: anyId.catch(''),
      relation_target_entity_name: z.string().catch(''),
    })
    .optional()
    .catch(undefined),
});

function toProp(row: z.output<typeof propRow>): LegacyProp {
  const required = ['always', 'true'].includes(row.required);
  const isOptional = ['', 'never', 'false'].includes(row.required);
  return {
    name: row.name,
    title: row.title,
    type: row.type,
    subType: row.sub_type,
    isSystem: row.system,
    readOnly: row.readonly,
    required,
    requiredWhen: required || isOptional ? undefined : row.required,
    multiple: row.multiple,
    maxLength: row.max_length,
    precision: row.precision,
    items: row.type === 'enum' || row.items?.length ? row.items : undefined,
    enumId: row.custom_enum?.enum_id,
    relation: row.relation && {
      type: row.relation.relation_type,
      targetId: row.relation.relation_target_entity_id,
      targetName: row.relation.relation_target_entity_name,
    },
  };
}

const props = listOf(propRow).transform((rows) =>
  rows.filter(({ id }) => id !== 'entity_options').map(toProp),
);
const enums = listOf(z.object({ id: anyId, name: z.string().catch('') }));
const enumValues = listOf(z.object({ id: anyId, name: z.string(), deleted: flag }));

const rows = listOf(z.object({ id: anyId }).catchall(anyJson));

/** The client's advice is about the 2.0 tenant. */
function aboutV1(error: unknown): never {
  if (!hasCode(error, 'unauthorized', 'forbidden', 'bad_reply', 'unreachable')) throw error;
  throw new SuppaError(
    error.code,
    error.message,
    'Check SUPPA_V1_BASE_URL, any id given, and SUPPA_V1_API_KEY or SUPPA_V1_ACCESS_TOKEN, which wins over it.',
  );
}

export function legacyReads({ send }: Channel): LegacyApi {
  return {
    entities: () => send({ route: 'v1Entities', reply: listOf(entity) }).catch(aboutV1),
    props: (id) => send({ route: 'v1Props', params: { id }, reply: props }).catch(aboutV1),
    enums: () => send({ route: 'v1Enums', reply: enums }).catch(aboutV1),
    enumValues: (id) =>
      send({ route: 'v1EnumValues', params: { id }, reply: enumValues }).catch(aboutV1),
    rows(id, names, { limit, offset }) {
      const fields = Object.fromEntries(['id', ...names].map((name) => [name, {}]));
      return send({
        route: 'v1Rows',
        params: { id },
        body: { limit, offset, fields },
        reply: rows,
      }).catch(aboutV1);
    },
  };
}
