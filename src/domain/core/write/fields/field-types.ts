import { isFarSide } from '../../../platform/field-kinds.js';
import type { FieldDefinition, Title } from '../../../ports/schema-api.js';

export type FieldType = { name: string; type: string; subType?: string; meaning: string };

/** What callers may say, and what the platform calls it. */
export const FIELD_TYPES: FieldType[] = [
  { name: 'text', type: 'text', meaning: 'Plain text' },
  {
    name: 'richtext',
    type: 'text',
    subType: 'html_text',
    meaning: 'Formatted text, stored as HTML',
  },
  { name: 'email', type: 'text', subType: 'email', meaning: 'An e-mail address' },
  { name: 'url', type: 'text', meaning: 'Stored as plain text' },
  { name: 'phone', type: 'text', meaning: 'Stored as plain text' },
  { name: 'integer', type: 'integer', meaning: 'A whole number' },
  { name: 'serial', type: 'serial', meaning: 'A whole number that the tenant counts up' },
  { name: 'numeric', type: 'numeric', meaning: 'A decimal; decimalPlaces is 2 by default' },
  { name: 'boolean', type: 'boolean', meaning: 'True or false' },
  { name: 'date', type: 'timestamp', subType: 'date', meaning: 'A day' },
  { name: 'datetime', type: 'timestamp', subType: 'timestamp', meaning: 'A day and a time' },
  { name: 'timestamp', type: 'timestamp', subType: 'timestamp', meaning: 'The same as datetime' },
  { name: 'json', type: 'json', meaning: 'Any JSON value' },
  { name: 'uuid', type: 'uuid', meaning: 'A UUID' },
  { name: 'icon', type: 'icon', meaning: 'An icon' },
  { name: 'multi-language', type: 'multi-language', meaning: 'Text by language' },
  { name: 'enum', type: 'enum', meaning: 'One value of a group' },
  { name: 'multi-enum', type: 'multi-enum', meaning: 'Several values of a group' },
  { name: 'many-to-one', type: 'many-to-one', meaning: 'One record of another entity' },
  { name: 'relation', type: 'many-to-one', meaning: 'The same as many-to-one' },
  { name: 'many-to-many', type: 'many-to-many', meaning: 'Several records of another entity' },
  { name: 'one-to-many', type: 'one-to-many', meaning: 'The far side of a many-to-one' },
  {
    name: 'many-to-many-backref',
    type: 'many-to-many-backref',
    meaning: 'The far side of a many-to-many',
  },
  { name: 'file', type: 'file', meaning: 'One attachment' },
  { name: 'multi-file', type: 'multi-file', meaning: 'Several attachments' },
];

const squash = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

export const fieldTypeNamed = (typed: string): FieldType | undefined =>
  FIELD_TYPES.find(({ name }) => squash(name) === squash(typed));

export const isRelation = ({ type }: { type: string }): boolean =>
  type === 'many-to-one' || type === 'many-to-many' || isFarSide({ type });

/** The options that are on unless a field says otherwise. Every other default is off or empty. */
export const OPTIONS_ON_BY_DEFAULT = [
  'canGroup',
  'canSort',
  'canFilter',
  'showInTable',
  'editFromTable',
];

export const FIELD_OPTIONS = [...OPTIONS_ON_BY_DEFAULT, 'readOnly', 'searchable'];

/** Without the options that are at their default. */
function departingOptions(
  options: Record<string, boolean> = {},
): Record<string, boolean> | undefined {
  const departing = Object.entries(options).filter(
    ([name, on]) => on !== OPTIONS_ON_BY_DEFAULT.includes(name),
  );
  return departing.length > 0 ? Object.fromEntries(departing.sort()) : undefined;
}

export function sortedTitle(title: Title = {}): Title | undefined {
  const texts = Object.entries(title).sort();
  return texts.length > 0 ? Object.fromEntries(texts) : undefined;
}

/** One spelling for each definition, so that two can be compared and a file is stable. */
export function canonical(field: FieldDefinition): FieldDefinition {
  const on = (flag: boolean | undefined): true | undefined => (flag === true ? true : undefined);
  return {
    name: field.name,
    type: field.type,
    subType: field.subType ?? (field.type === 'timestamp' ? 'timestamp' : undefined),
    target: isRelation(field) ? field.target : undefined,
    title: sortedTitle(field.title),
    required: on(field.required),
    unique: on(field.unique),
    encrypted: on(field.encrypted),
    isOnlyPositive: on(field.isOnlyPositive),
    default: field.default ?? undefined,
    minLength: field.minLength,
    maxLength: field.maxLength,
    minValue: field.minValue,
    maxValue: field.maxValue,
    decimalPlaces:
      field.type === 'numeric' && field.decimalPlaces !== 2 ? field.decimalPlaces : undefined,
    options: departingOptions(field.options),
  };
}
