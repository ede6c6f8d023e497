import { inBatches } from '../../../base/batches.js';
import { unlessRefused } from '../../../base/errors.js';
import { forAgent } from '../../../base/notices.js';
import { listSome } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { listProjection, recordProjection } from '../../../core/read/default-projection.js';
import { everyCustomField } from '../../../core/read/field-sets.js';
import { inLanguage, labelField, textsOf } from '../../../core/read/titles.js';
import { readEnumGroups } from '../../../core/write/fields/enum-steps.js';
import { ENVELOPE, isEnum, isToMany, targetOf } from '../../../platform/field-kinds.js';
import type { Row } from '../../../ports/records-api.js';
import type { EntitySchema, FieldSchema, Title } from '../../../ports/schema-api.js';
import { assertAllNamed, byName, narrowed } from './model.js';

const HEADER = `// Written by export_schema. Use it as createSuppa<Schema>().
import type { Json } from 'suppa-mcp-2';
`;

const SCALARS = new Map([
  ['text', 'string'],
  ['uuid', 'string'],
  ['timestamp', 'string'],
  ['integer', 'number'],
  ['serial', 'number'],
  ['numeric', 'number'],
  ['boolean', 'boolean'],
]);

type Entity = { schema: EntitySchema; custom: FieldSchema[] };
type Source = { context: ReadContext; enums: Row[] };

/** These end a line for the compiler, or turn the text around for a reader, and JSON leaves them. */
const UNSAFE = /[\p{Bidi_Control}\u0085\u2028\u2029]/gu;

/** Every text of the tenant's goes through here, so that none can become code. */
const literal = (text: string): string =>
  JSON.stringify(text).replace(
    UNSAFE,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const union = (texts: string[]): string => [...new Set(texts)].sort().map(literal).join(' | ');

/** The lines of one member of an object type, under its title. */
function member(name: string, type: string, title?: string): string {
  const comment = title ? `/** ${literal(title).replaceAll('*/', '*\\/')} */\n` : '';
  return `${comment}${/^[A-Za-z_]\w*$/.test(name) ? name : literal(name)}: ${type};`;
}

const objectType = (members: string[]): string =>
  `{\n${members.map((lines) => `${lines.replace(/^/gm, '  ')}\n`).join('')}}`;

const shown = (title: Title, { context }: Source): string | undefined =>
  inLanguage(title, context.language);

const groupOf = (field: FieldSchema): string | undefined =>
  isEnum(field) ? (field.subType ?? field.relationTarget) : undefined;

async function linkType(field: FieldSchema, target: string, source: Source): Promise<string> {
  if (!isEnum(field)) {
    const label = (await labelField(field, source.context.schemas)) ?? 'id';
    return `{ relation: ${literal(target)}; label: ${literal(label)} }`;
  }
  const rows = source.enums.filter(({ name }) => name === groupOf(field));
  return `{ enum: ${union(rows.flatMap(({ value }) => textsOf(value).slice(0, 1))) || 'string'} }`;
}

async function fieldType(field: FieldSchema, source: Source, isCustom: boolean): Promise<string> {
  const target = targetOf(field);
  // Even a required relation reads as null once its record is deleted.
  if (target !== undefined)
    return `${await linkType(field, target, source)}${isToMany(field) ? '[]' : ' | null'}`;
  const scalar = SCALARS.get(field.type);
  if (scalar === undefined) return 'Json';
  const isAlwaysSet = !isCustom && (field.name === 'id' || field.definition.required === true);
  return `${scalar}${field.isList ? '[]' : ''}${isAlwaysSet ? '' : ' | null'}`;
}

async function fieldsType(
  fields: FieldSchema[],
  source: Source,
  /** Missing where these are the custom fields themselves. */
  custom?: FieldSchema[],
): Promise<string> {
  const members = byName(fields).map(async (field) => {
    const type =
      custom && field.type === ENVELOPE
        ? `{ custom: ${await fieldsType(custom, source)} }`
        : await fieldType(field, source, custom === undefined);
    return member(field.name, type, shown(field.title, source));
  });
  return objectType(await Promise.all(members));
}

/** The platform fills in its own fields, and counts up a serial. */
const mustBeGiven = ({ isClientField, type, definition }: FieldSchema): boolean =>
  isClientField &&
  definition.required === true &&
  definition.default === undefined &&
  type !== 'serial';

async function entityMember({ schema, custom }: Entity, source: Source): Promise<string> {
  const { context } = source;
  const parts = (await context.schemas.entities()).filter(({ parent }) => parent === schema.name);
  const type = objectType([
    member('fields', await fieldsType(schema.fields, source, custom)),
    member('required', union(schema.fields.filter(mustBeGiven).map(({ name }) => name)) || 'never'),
    member('parts', union(parts.map(({ name }) => name)) || 'never'),
    member('inList', union(Object.keys(await listProjection(context, schema)))),
    member('inRecord', union(Object.keys(await recordProjection(context, schema)))),
  ]);
  return member(schema.name, type, shown(schema.title, source));
}

async function readEntity(context: ReadContext, name: string): Promise<Entity[]> {
  const schema = await unlessRefused(context.schemas.of(name, { fresh: true }));
  if (!schema) return [];
  const hasCustom = schema.fields.some(({ type }) => type === ENVELOPE);
  const placed = hasCustom ? await unlessRefused(everyCustomField(context, name)) : [];
  if (!placed)
    context.note(
      forAgent('left_out', `The custom fields of ${name} are left out: they cannot be read.`),
    );
  return [{ schema, custom: (placed ?? []).map(({ field }) => field) }];
}

async function readEnums(context: ReadContext, entities: Entity[]): Promise<Row[]> {
  const fields = entities.flatMap(({ schema, custom }) => [...schema.fields, ...custom]);
  const groups = inBatches([...new Set(fields.flatMap((field) => groupOf(field) ?? []))], 100);
  return (await Promise.all(groups.map((some) => readEnumGroups(context, some)))).flat();
}

/** From the live schemas and not from the model, which leaves out the platform's own fields. */
export async function readTypes(
  context: ReadContext,
  names: string[] | undefined,
): Promise<{ text: string; entities: number }> {
  const listed = byName(narrowed(await context.schemas.entities({ fresh: true }), names)).map(
    ({ name }) => name,
  );
  assertAllNamed(names, listed);
  const entities = (await Promise.all(listed.map((name) => readEntity(context, name)))).flat();
  const unread = listed.filter((name) => !entities.some(({ schema }) => schema.name === name));
  if (unread.length > 0)
    context.note(forAgent('left_out', `Left out, since they cannot be read: ${listSome(unread)}.`));
  const source = { context, enums: await readEnums(context, entities) };
  const members = await Promise.all(entities.map((entity) => entityMember(entity, source)));
  return {
    text: `${HEADER}\nexport type Schema = ${objectType(members)};\n`,
    entities: entities.length,
  };
}
