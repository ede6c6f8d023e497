import { stringify } from 'safe-stable-stringify';
import { valueAt, type Json, type JsonObject } from '../../base/json.js';
import type { EntityChanges, SchemaWrite } from '../../ports/builder-api.js';
import type { BeforeImage } from '../../ports/journal.js';
import type { EntitySchema, FieldDefinition, Title } from '../../ports/schema-api.js';
import type { CallContext } from '../call/call-context.js';
import { fieldDifferences } from '../write/fields/field-differences.js';
import { canonical } from '../write/fields/field-types.js';
import type { Conflict } from './revert-values.js';

type FieldImage = Extract<BeforeImage, { kind: 'field' }>;
type EntityImage = Extract<BeforeImage, { kind: 'entity' }>;

export type SchemaImage = FieldImage | EntityImage;

/** A write that puts old settings back. `before` is what they are now. */
export type Reshaping =
  | Extract<SchemaWrite, { action: 'update field' }>
  | (Extract<SchemaWrite, { action: 'update entity' }> & { before: EntityChanges });

type Reshapings = { reshape: Reshaping[]; conflicts: Conflict[] };

/** What an entity has now, of the settings that `changes` names. */
export function settingsNamedBy(changes: EntityChanges, schema: EntitySchema): EntityChanges {
  const options = Object.keys(changes.options ?? {}).map(
    (name) => [name, schema.options[name] ?? false] as const,
  );
  return {
    title: changes.title && schema.title,
    titleField: changes.titleField && schema.titleField,
    options: changes.options && Object.fromEntries(options),
  };
}

/** Nothing for a write that adds to the schema, since the platform takes nothing out of one. */
export async function schemaImages(
  context: CallContext,
  write: SchemaWrite,
): Promise<SchemaImage[] | undefined> {
  const { entity } = write;
  if (write.action === 'update field')
    return [{ kind: 'field', entity, before: write.from, after: write.to }];
  if (write.action !== 'update entity') return undefined;
  const schema = await context.schemas.of(entity, { fresh: true });
  return [
    {
      kind: 'entity',
      entity,
      before: settingsNamedBy(write.changes, schema),
      after: write.changes,
    },
  ];
}

const isSame = (a: Json | undefined, b: Json | undefined): boolean => stringify(a) === stringify(b);

/** The languages that a title has gained. A write only ever sets a language's text. */
const gainedLanguages = (before: Title | undefined, now: Title | undefined): string[] =>
  Object.keys(now ?? {}).filter((language) => before?.[language] === undefined);

type Leave = (setting: string, reason: string) => void;

function leaveGained(before: Title | undefined, after: Title | undefined, leave: Leave): void {
  const gained = gainedLanguages(before, after);
  if (gained.length > 0) leave('title', `its text in ${gained.join(', ')} cannot be taken away`);
}

function fieldReshaping(
  { entity, before, after }: FieldImage,
  fields: FieldDefinition[],
  leave: Leave,
): Reshaping[] {
  const from = fields.find(({ name }) => name === after.name);
  if (!from) {
    leave('name', 'the field is gone, or was renamed since');
    return [];
  }
  const keysDiffering = (wanted: FieldDefinition): string[] =>
    fieldDifferences(from, wanted).map(({ key }) => key);
  const [ours, theirs] = [
    fieldDifferences(before, after).map(({ key }) => key),
    keysDiffering(after),
  ];
  const back = keysDiffering(before).filter((key) => {
    if (!ours.includes(key)) return false;
    const isTaken = key === 'name' && fields.some(({ name }) => name === before.name);
    if (isTaken) leave(key, `another field is called ${before.name} now`);
    else if (theirs.includes(key)) leave(key, 'changed since');
    return !isTaken && !theirs.includes(key);
  });
  leaveGained(before.title, after.title, leave);
  if (back.length === 0) return [];
  const to = canonical({
    ...from,
    ...Object.fromEntries(back.map((key) => [key, valueAt(before, key)])),
  });
  fields.splice(fields.indexOf(from), 1, to);
  return [{ action: 'update field', entity, from, to }];
}

function entityReshaping(
  { entity, before, after }: EntityImage,
  schema: EntitySchema,
  leave: Leave,
): Reshaping[] {
  /** The old value, if the setting still holds what the change wrote. */
  function old<Value extends Json>(
    setting: string,
    was: Value | undefined,
    written: Value | undefined,
    now: Value | undefined,
  ): Value | undefined {
    if (written === undefined || isSame(was, now)) return undefined;
    if (!isSame(written, now)) leave(setting, 'changed since');
    else if (was === undefined) leave(setting, 'it had none, and that cannot be set');
    return isSame(written, now) ? was : undefined;
  }
  const options = Object.entries(after.options ?? {}).flatMap(([name, on]) => {
    const was = old(name, before.options?.[name], on, schema.options[name] ?? false);
    return was === undefined ? [] : [[name, was] as const];
  });
  const title = Object.entries(after.title ?? {}).flatMap(([language, text]) => {
    const was = old(`title.${language}`, before.title?.[language], text, schema.title[language]);
    return was === undefined ? [] : [[language, was] as const];
  });
  const changes: EntityChanges = {
    title: title.length > 0 ? { ...schema.title, ...Object.fromEntries(title) } : undefined,
    titleField: old('titleField', before.titleField, after.titleField, schema.titleField),
    options: options.length > 0 ? Object.fromEntries(options) : undefined,
  };
  if ((changes.title ?? changes.titleField ?? changes.options) === undefined) return [];
  const now = settingsNamedBy(changes, schema);
  Object.assign(schema, {
    title: changes.title ?? schema.title,
    titleField: changes.titleField ?? schema.titleField,
    options: { ...schema.options, ...changes.options },
  });
  return [{ action: 'update entity', entity, changes, before: now }];
}

/** Old values for the settings that still hold what the change wrote. */
export async function revertSchema(
  context: CallContext,
  entity: string,
  images: SchemaImage[],
): Promise<Reshapings> {
  const result: Reshapings = { reshape: [], conflicts: [] };
  if (images.length === 0) return result;
  // Copies, which each reshaping brings up to date for the older images behind it.
  const schema = { ...(await context.schemas.of(entity, { fresh: true })) };
  const fields = schema.fields.map(({ definition }) => definition);
  for (const image of images.toReversed()) {
    const leave: Leave = (setting, reason) => {
      const field = image.kind === 'field' ? `${image.after.name}.${setting}` : setting;
      result.conflicts.push({ entity, id: schema.id, field, reason });
    };
    result.reshape.push(
      ...(image.kind === 'field'
        ? fieldReshaping(image, fields, leave)
        : entityReshaping(image, schema, leave)),
    );
  }
  return result;
}

/** What a reshaping changes, for a preview. */
export function sidesOf(one: Reshaping): { title: string; before: JsonObject; values: JsonObject } {
  if (one.action === 'update entity')
    return { title: one.entity, before: one.before, values: one.changes };
  const differences = fieldDifferences(one.from, one.to);
  return {
    title: `${one.entity}.${one.from.name}`,
    before: Object.fromEntries(differences.map(({ key, from }) => [key, from])),
    values: Object.fromEntries(differences.map(({ key, to }) => [key, to])),
  };
}
