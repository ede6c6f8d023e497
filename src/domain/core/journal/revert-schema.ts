import { stringify } from 'safe-stable-stringify';
import type { Json, JsonObject } from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import type { EntityChanges, SchemaWrite } from '../../ports/builder-api.js';
import type { EntitySchema, FieldDefinition, Title } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { refusal } from '../settings/policy.js';
import { hidingWarnings } from '../write/fields/builder-checks.js';
import { fieldDifferences, riskWarnings, titleDiffers } from '../write/fields/field-differences.js';
import { canonical } from '../write/fields/field-types.js';
import type { Conflict } from './revert-values.js';
import {
  settingsNamedBy,
  type EntityImage,
  type FieldImage,
  type SchemaImage,
} from './schema-images.js';

/** A write that puts old settings back. `before` is what they are now. */
export type Reshaping =
  | Extract<SchemaWrite, { action: 'update field' }>
  | (Extract<SchemaWrite, { action: 'update entity' }> & { before: EntityChanges });

type Reshapings = { reshape: Reshaping[]; conflicts: Conflict[] };

const isSame = (a: Json | undefined, b: Json | undefined): boolean => stringify(a) === stringify(b);

type Leave = (setting: string, reason: string) => void;

type Sides<Value> = Record<
  'before' | 'after' | 'now',
  Record<string, Value | undefined> | undefined
>;

/** The old values of the settings that the change wrote, and that still hold what it wrote. */
function oldValues<Value extends Json>(
  { before = {}, after = {}, now = {} }: Sides<Value>,
  leave: Leave,
): [string, Value | undefined][] {
  return Object.keys({ ...before, ...after }).flatMap((key): [string, Value | undefined][] => {
    if (isSame(before[key], after[key]) || isSame(before[key], now[key])) return [];
    if (isSame(after[key], now[key])) return [[key, before[key]]];
    leave(key, 'changed since');
    return [];
  });
}

/** The title as it is now, with the old text in each language that can have it back. */
function oldTitle(sides: Sides<string>, leave: Leave): Title {
  const old = oldValues(sides, (language, reason) => leave(`title.${language}`, reason));
  const texts = [...Object.entries(sides.now ?? {}), ...old];
  return Object.fromEntries(texts.flatMap(([key, text]) => (text ? [[key, text]] : [])));
}

function fieldReshaping(image: FieldImage, schema: EntitySchema, leave: Leave): Reshaping[] {
  const named = (name: string): FieldDefinition | undefined =>
    schema.fields.find((field) => field.name === name)?.definition;
  const from = named(image.after.name);
  if (!from) {
    leave('name', 'the field is gone, or was renamed since');
    return [];
  }
  const [before, after, now] = [canonical(image.before), canonical(image.after), canonical(from)];
  const plain = ({ title, options, ...rest }: FieldDefinition): JsonObject => rest;
  const options = { before: before.options, after: after.options, now: now.options };
  // An option that has no old value was at its default, which is the opposite of what it is now.
  const switched = oldValues(options, leave).map(
    ([key, on]) => [key, on ?? !now.options?.[key]] as const,
  );
  const to = canonical({
    ...now,
    ...Object.fromEntries(
      oldValues({ before: plain(before), after: plain(after), now: plain(now) }, leave),
    ),
    title: oldTitle({ before: before.title, after: after.title, now: now.title }, leave),
    options: { ...now.options, ...Object.fromEntries(switched) },
  });
  if (to.name !== from.name && named(to.name)) {
    leave('name', `another field is called ${to.name} now`);
    to.name = from.name;
  }
  if (fieldDifferences(from, to).length === 0) return [];
  return [{ action: 'update field', entity: image.entity, from, to }];
}

function entityReshaping(
  { entity, before, after }: EntityImage,
  schema: EntitySchema,
  leave: Leave,
): Reshaping[] {
  const now = settingsNamedBy(after, schema);
  const title = oldTitle({ before: before.title, after: after.title, now: now.title }, leave);
  const options = oldValues(
    { before: before.options, after: after.options, now: now.options },
    leave,
  );
  const field = ({ titleField }: EntityChanges): Sides<string>['now'] => ({ titleField });
  const [titleField] = oldValues(
    { before: field(before), after: field(after), now: field(now) },
    leave,
  );
  const changes: EntityChanges = {
    title: titleDiffers(schema.title, title) ? title : undefined,
    titleField: titleField?.[1],
    options:
      options.length > 0
        ? Object.fromEntries(options.map(([key, on]) => [key, on === true]))
        : undefined,
  };
  if ((changes.title ?? changes.titleField ?? changes.options) === undefined) return [];
  return [{ action: 'update entity', entity, changes, before: settingsNamedBy(changes, schema) }];
}

/** Old values for one entity's settings that still hold what the change wrote, the latest first. */
export async function revertSchema(
  context: ReadContext,
  images: SchemaImage[],
): Promise<Reshapings> {
  const all: Reshapings = { reshape: [], conflicts: [] };
  let schema: EntitySchema | undefined;
  for (const image of images.toReversed()) {
    const now: EntitySchema = schema ?? (await context.schemas.of(image.entity, { fresh: true }));
    for (const { name } of image.kind === 'field' ? [image.before, image.after] : [])
      if (await context.schemas.hides(image.entity, name))
        throw refusal(`SUPPA_DENIED_FIELDS hides ${image.entity}.${name}.`);
    const leave: Leave = (setting, reason) => {
      const field = image.kind === 'field' ? `${image.after.name}.${setting}` : setting;
      all.conflicts.push({ entity: image.entity, id: now.id, field, reason });
    };
    const reshape =
      image.kind === 'field'
        ? fieldReshaping(image, now, leave)
        : entityReshaping(image, now, leave);
    all.reshape.push(...reshape);
    schema = reshape.reduce(afterReshaping, now);
  }
  return all;
}

function afterReshaping(schema: EntitySchema, one: Reshaping): EntitySchema {
  if (one.action !== 'update field') return schema;
  const fields = schema.fields.map((field) =>
    field.name === one.from.name ? { ...field, name: one.to.name, definition: one.to } : field,
  );
  return { ...schema, fields };
}

/** Values go with their field, and not with the name that it hands to another. */
export function swapWarnings(all: Reshaping[]): Remark[] {
  const renames = all.flatMap((one) =>
    one.action === 'update field' && one.from.name !== one.to.name
      ? [[one.from.name, one.to.name] as const]
      : [],
  );
  return renames
    .filter(([from]) => renames.some(([, to]) => to === from))
    .map(([from, to]) =>
      forPerson(
        'loss',
        `${from} gets back the values that it had before that change. Whatever was entered since stays in ${to}.`,
        `Поле ${from} поверне значення, які мало до тієї зміни. Усе введене пізніше залишиться в ${to}.`,
      ),
    );
}

/** What the same write would be warned of if it were no undo. */
export function reshapingWarnings(one: Reshaping): Remark[] {
  return one.action === 'update field'
    ? riskWarnings(fieldDifferences(one.from, one.to))
    : hidingWarnings(one.before.options, one.changes.options);
}
