import { invalidArgument, SuppaError } from '../../../base/errors.js';
import { forPerson, type Remark } from '../../../base/notices.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import { ENVELOPE } from '../../../platform/field-kinds.js';
import type { EntitySchema, FieldDefinition, FieldSchema } from '../../../ports/schema-api.js';
import type { ReadContext } from '../../call/call-context.js';
import type { Target } from '../../call/plan.js';
import { requirePath } from '../../read/field-path.js';
import { inLanguage } from '../../read/titles.js';
import { FIELD_OPTIONS } from './field-types.js';

export const DOCUMENTED_OPTIONS = `comments favorites approvals timeTracking browsingHistory
trackChangeHistory globalSearch notificationMutes reminders reactions`.split(/\s+/);

/** Four more exist whose names are unknown, so the tenant's own schema has the last word. */
export const ENTITY_OPTIONS = [...DOCUMENTED_OPTIONS, 'hierarchy', 'customFields'];

export const FIELDS_OF_EVERY_RECORD = ['id', 'createdAt', 'updatedAt', 'deletedAt'];

/** The platform ignores an option that it does not know, so a slip would pass for done. */
export function assertOptionsKnown(
  given: Record<string, boolean> | undefined,
  known: string[],
): void {
  const stranger = Object.keys(given ?? {}).find((name) => !known.includes(name));
  if (stranger === undefined) return;
  throw invalidArgument(
    `There is no option ${quote(stranger)}.${nearestHint(stranger, known)}`,
    `The options are: ${known.join(', ')}.`,
  );
}

export function fieldOptionsOf({ fields }: EntitySchema): string[] {
  const shown = fields.flatMap(({ optionNames = [] }) => optionNames);
  return [...new Set([...FIELD_OPTIONS, ...shown])];
}

export function assertNamesFree(entity: string, fields: { name: string }[], taken: string[]): void {
  const clash = fields.find(({ name }) => [...taken, ENVELOPE].includes(name));
  if (!clash) return;
  throw new SuppaError(
    'conflict',
    `${entity} already has the name ${clash.name} for a field. Nothing was written.`,
    'Choose another name.',
  );
}

/** Whether new fields can be made: their options are known, and what they point at exists. */
export async function assertBuildable(
  context: ReadContext,
  entity: string,
  fields: FieldDefinition[],
  like: EntitySchema,
): Promise<void> {
  for (const field of fields) {
    assertOptionsKnown(field.options, fieldOptionsOf(like));
    if (field.target !== undefined && field.target !== entity)
      await context.schemas.of(field.target);
  }
}

export async function existingField(
  context: ReadContext,
  entity: string,
  name: string,
): Promise<FieldSchema> {
  await context.schemas.of(entity, { fresh: true });
  const { field } = await requirePath(context.schemas, entity, name);
  if (field?.name === name) return field;
  throw invalidArgument(`${quote(name)} is a path.`, `Name a field of ${entity} itself.`);
}

export function entityTarget({ name, id, title }: EntitySchema, { language }: ReadContext): Target {
  return { entity: name, id, title: inLanguage(title, language) ?? name };
}

/** For the options of an entity that a write turns off. */
export function hidingWarnings(
  now: Record<string, boolean> = {},
  next: Record<string, boolean> = {},
): Remark[] {
  const turnedOff = Object.keys(next).filter((name) => now[name] && !next[name]);
  return turnedOff.length > 0
    ? [
        forPerson(
          'loss',
          `Turning off ${turnedOff.join(', ')} may hide what people stored there.`,
          `Вимкнення ${turnedOff.join(', ')} може приховати те, що там збережено.`,
        ),
      ]
    : [];
}
