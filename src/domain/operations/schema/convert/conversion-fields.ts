import { invalidArgument } from '../../../base/errors.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { existingField } from '../../../core/write/fields/builder-checks.js';
import { fieldDifferences } from '../../../core/write/fields/field-differences.js';
import { fieldOfArguments } from '../../../core/write/fields/field-input.js';
import { canonical } from '../../../core/write/fields/field-types.js';
import { isEnum, isHtmlText } from '../../../platform/field-kinds.js';
import type { SchemaWrite } from '../../../ports/builder-api.js';
import type { EntitySchema, FieldDefinition, FieldSchema } from '../../../ports/schema-api.js';

export type NewType = { field_type: string; relation_entity?: string | undefined };

/** The fields of a conversion. */
export interface ConversionFields {
  old: FieldSchema;
  /** Under the name that it has until it is filled. */
  wanted: FieldDefinition;
  /** The field that an earlier run may have begun to fill, and the one that it may have renamed. */
  begun: FieldSchema | undefined;
  renamed: FieldSchema | undefined;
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

/** The fields whose names are the stem or the stem and a number, and the first such name that is free. */
function seriesOf({ fields }: EntitySchema, stem: string): { taken: FieldSchema[]; free: string } {
  const taken: FieldSchema[] = [];
  for (;;) {
    const name = taken.length === 0 ? stem : `${stem}${taken.length + 1}`;
    const field = fields.find((one) => one.name === name);
    if (!field) return { taken, free: name };
    taken.push(field);
  }
}

export async function conversionFields(
  context: ReadContext,
  entity: string,
  name: string,
  { field_type, relation_entity }: NewType,
): Promise<ConversionFields> {
  const { type, target, subType } = fieldOfArguments({
    field_name: name,
    field_type,
    relation_entity,
  });
  if (!TYPES.includes(type) || isHtmlText({ type, subType }))
    throw invalidArgument(
      `A field cannot be converted to ${field_type}.`,
      'Use text, integer, numeric, boolean, date, timestamp, enum or relation.',
    );
  const schema = await context.schemas.of(entity, { fresh: true });
  const spares = seriesOf(
    schema,
    `${name}As${(target ?? subType ?? type).replace(/^./, (first) => first.toUpperCase())}`,
  );
  const olds = seriesOf(schema, `${name}Old`);
  const asked = {
    name: spares.free,
    type,
    target,
    subType: type === 'enum' ? `${entity}.${name}` : subType,
  };
  const [begun, renamed] = [
    spares.taken.filter((field) => hasType(field, asked)).at(-1),
    olds.taken.at(-1),
  ];
  const isBetweenRenames = begun && !schema.fields.some((field) => field.name === name);
  const old =
    (isBetweenRenames ? renamed : undefined) ?? (await existingField(context, entity, name));
  assertConvertible(schema, old);
  return {
    old,
    wanted: canonical({ ...asked, title: old.definition.title }),
    begun,
    renamed,
    keptAs: old === renamed ? old.name : olds.free,
  };
}

const OLD_MARK = / \((old|старе)\)$/;

/** What is left of a run that stopped before its last write. */
export function lastWriteOf(entity: string, { renamed }: ConversionFields): SchemaWrite[] {
  const from = renamed?.definition;
  const isOurs =
    from?.required && Object.values(from.title ?? {}).every((text) => OLD_MARK.test(text));
  return isOurs
    ? [{ action: 'update field', entity, from, to: canonical({ ...from, required: false }) }]
    : [];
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
