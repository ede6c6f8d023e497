import { invalidArgument, SuppaError } from '../../../base/errors.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { existingField } from '../../../core/write/fields/builder-checks.js';
import { fieldDifferences } from '../../../core/write/fields/field-differences.js';
import { fieldOfArguments } from '../../../core/write/fields/field-input.js';
import { canonical } from '../../../core/write/fields/field-types.js';
import { isEnum, isHtmlText } from '../../../platform/field-kinds.js';
import type { SchemaWrite } from '../../../ports/builder-api.js';
import type { EntitySchema, FieldDefinition, FieldSchema } from '../../../ports/schema-api.js';

export type NewType = { field_type: string; relation_entity?: string | undefined };

/** The fields of a conversion. An earlier run that stopped may have made the new one, and renamed the old. */
export interface ConversionFields {
  old: FieldSchema;
  /** Under the name that it has until it is filled. */
  wanted: FieldDefinition;
  isMade: boolean;
  /** The name under which the old field is kept. */
  keptAs: string;
}

const TYPES = ['text', 'integer', 'numeric', 'boolean', 'timestamp', 'enum', 'many-to-one'];
const READ_AS_TEXT = [...TYPES, 'multi-enum', 'many-to-many'];

export const hasType = (field: FieldSchema, { type, subType, target }: FieldDefinition): boolean =>
  field.type === type &&
  (isEnum(field) || (field.definition.subType === subType && field.definition.target === target));

function assertConvertible({ name: entity, titleField }: EntitySchema, field: FieldSchema): void {
  const why =
    (!field.isClientField && "it is the platform's own") ||
    (field.isEncrypted && 'it is encrypted') ||
    (titleField === field.name &&
      'it is the title field: choose another with set_title_field first') ||
    ((!READ_AS_TEXT.includes(field.type) || field.isList) &&
      `a ${field.type} field has no reading as text`);
  if (why)
    throw invalidArgument(
      `${entity}.${field.name} cannot be converted: ${why}.`,
      'Add a field with add_field, and fill it with update_records.',
    );
}

export async function conversionFields(
  context: ReadContext,
  entity: string,
  name: string,
  { field_type, relation_entity }: NewType,
): Promise<ConversionFields> {
  const asked = fieldOfArguments({ field_name: name, field_type, relation_entity });
  if (!TYPES.includes(asked.type) || isHtmlText(asked))
    throw invalidArgument(
      `A field cannot be converted to ${field_type}.`,
      'Use text, integer, numeric, boolean, date, timestamp, enum or relation.',
    );
  const schema = await context.schemas.of(entity, { fresh: true });
  const named = (one: string): FieldSchema | undefined =>
    schema.fields.find((field) => field.name === one);
  const spare = `${name}As${(asked.target ?? asked.subType ?? asked.type).replace(/^./, (first) => first.toUpperCase())}`;
  const olds = Array.from(
    { length: schema.fields.length },
    (_name, at) => `${name}Old${at === 0 ? '' : at + 1}`,
  );
  const renamed = olds.flatMap((one) => named(one) ?? []).at(-1);
  // The last write makes the old field optional, so one that is still required tells of a run that stopped.
  const made = renamed?.definition.required && !named(spare) ? named(name) : named(spare);
  const old =
    (made && (made.name === name || !named(name)) ? renamed : undefined) ??
    (await existingField(context, entity, name));
  assertConvertible(schema, old);
  const subType = isEnum(asked) ? `${entity}.${name}` : asked.subType;
  const wanted = canonical({
    name: spare,
    type: asked.type,
    subType,
    target: asked.target,
    title: old.definition.title,
  });
  if (made && !hasType(made, wanted))
    throw new SuppaError(
      'conflict',
      `The conversion needs the name ${spare}, which another field has.`,
      'Rename that one with update_field.',
    );
  return {
    old,
    wanted: made?.definition ?? wanted,
    isMade: made !== undefined,
    keptAs: old.name === name ? (olds.find((one) => !named(one)) ?? '') : old.name,
  };
}

/** The old field is made optional last, so that an undo which cannot make it required again changes nothing. */
export function swapOf(
  entity: string,
  name: string,
  { old, wanted, keptAs }: ConversionFields,
): SchemaWrite[] {
  const { required, unique, title = {} } = old.definition;
  const marked = Object.fromEntries(
    Object.entries(title).map(([language, text]) => [
      language,
      `${text} (${language === 'uk' ? 'старе' : 'old'})`,
    ]),
  );
  const kept =
    old.name === keptAs ? old.definition : { ...old.definition, name: keptAs, title: marked };
  const pairs = [
    [old.definition, canonical(kept)],
    [wanted, canonical({ ...wanted, name, required, unique })],
    [canonical(kept), canonical({ ...kept, required: false })],
  ] as const;
  return pairs.flatMap(([from, to]) =>
    fieldDifferences(from, to).length > 0 ? { action: 'update field', entity, from, to } : [],
  );
}
