import * as z from 'zod';
import {
  entriesOf,
  idOf,
  isJsonObject,
  objectOr,
  textAt,
  type Json,
  type JsonObject,
} from '../../../domain/base/json.js';
import { languagesOf } from '../../../domain/core/read/titles.js';
import { fieldDifferences } from '../../../domain/core/write/fields/field-differences.js';
import { canonical, OPTIONS_ON_BY_DEFAULT } from '../../../domain/core/write/fields/field-types.js';
import { isEnum, isToMany, isToOne } from '../../../domain/platform/field-kinds.js';
import type { FieldDefinition, FieldSchema } from '../../../domain/ports/schema-api.js';
import { anyJson } from './replies.js';

const flag = (value: Json | undefined): boolean | undefined =>
  typeof value === 'boolean' ? value : undefined;
const number = (value: Json | undefined): number | undefined =>
  typeof value === 'number' ? value : undefined;

/** The notes name these keys without their shape, so a bare name and `{name}` are both read. */
export const nameIn = (value: Json | undefined): string | undefined =>
  textAt(value) ?? textAt(value, 'name');

export function switchesIn(value: Json | undefined): Record<string, boolean> {
  const entries = isJsonObject(value) ? entriesOf(value) : [];
  return Object.fromEntries(
    entries.flatMap(([name, on]) => (typeof on === 'boolean' ? [[name, on]] : [])),
  );
}

export const wireField = z.object({ name: z.string(), type: z.string() }).catchall(anyJson);

/** No source shows a relation's default, so an id and `{id}` are both read. */
function asIds(shown: Json | undefined): Json | undefined {
  return Array.isArray(shown) ? shown.map((one) => idOf(one) ?? one) : (idOf(shown) ?? shown);
}

export function toField(raw: z.output<typeof wireField>): FieldSchema {
  const { encrypted, ...options } = switchesIn(raw.options);
  const { name, type } = raw;
  const [subType, target, title] = [
    textAt(raw.subType),
    nameIn(raw.relationTarget),
    languagesOf(raw.title),
  ];
  const isEncrypted = raw.encrypted === true || encrypted === true;
  return {
    name,
    type,
    subType,
    relationTarget: target,
    targetTitleField: nameIn(raw.representativeField),
    title,
    isClientField: raw.initiator === 'client',
    isEncrypted,
    id: idOf(raw),
    isList: raw.isArray === true,
    optionNames: Object.keys(objectOr(raw.options)),
    definition: canonical({
      name,
      type,
      subType,
      target,
      title,
      required: flag(raw.notNull),
      encrypted: isEncrypted,
      default: isToOne(raw) || isToMany(raw) ? asIds(raw.defaultValue) : raw.defaultValue,
      unique: flag(raw.unique),
      isOnlyPositive: flag(raw.isOnlyPositive),
      minLength: number(raw.minLength),
      maxLength: number(raw.maxLength),
      minValue: number(raw.minValue),
      maxValue: number(raw.maxValue),
      decimalPlaces: number(raw.decimalPlaces),
      options,
    }),
    raw,
  };
}

const DEFAULT_OPTIONS = Object.fromEntries(OPTIONS_ON_BY_DEFAULT.map((option) => [option, true]));

/** Assumed from how records are written: a bare id is taken, and stored as nothing. */
function asReferences(ids: Json | undefined): Json | undefined {
  const reference = (id: Json): Json => (typeof id === 'number' ? { id } : id);
  return Array.isArray(ids) ? ids.map(reference) : ids && reference(ids);
}

export function fieldBody(field: FieldDefinition): JsonObject {
  const { target, required, default: defaultValue, options, ...same } = canonical(field);
  return {
    ...same,
    relationTarget: isEnum(field) ? field.subType : field.type.endsWith('file') ? 'Files' : target,
    notNull: required,
    decimalPlaces: field.type === 'numeric' ? (same.decimalPlaces ?? 2) : undefined,
    defaultValue: isToOne(field) || isToMany(field) ? asReferences(defaultValue) : defaultValue,
    options: { ...DEFAULT_OPTIONS, ...options },
  };
}

/** What differs, with each removed flag or limit spelt out. */
export function changesBody(from: FieldDefinition, to: FieldDefinition): JsonObject {
  const wireKeys = new Map([
    ['required', 'notNull'],
    ['default', 'defaultValue'],
  ]);
  const off = Object.fromEntries(Object.keys(from.options ?? {}).map((option) => [option, false]));
  return Object.fromEntries(
    fieldDifferences(from, to).map(({ key, to: value }) => [
      wireKeys.get(key) ?? key,
      key === 'options' ? { ...off, ...DEFAULT_OPTIONS, ...to.options } : value,
    ]),
  );
}
