import { textAt, type JsonObject } from '../../base/json.js';
import { nearestHint } from '../../base/text/nearest.js';
import { isEnum, isOpaque, isTime, targetOf } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { kindOf } from './element-types.js';
import type { Fault } from './finding-codes.js';
import { childrenOf, nameOf } from './layout.js';

/** The entity whose records a form writes. */
export interface FormEntity {
  name: string;
  fields: FieldSchema[];
  /** Whether the form may have inputs that are not stored. */
  hasOwnInputs?: boolean | undefined;
}

/** The inputs that stand for the record's own fields: those in a list or a table belong to its rows. */
export function boundInputs(elements: JsonObject[]): JsonObject[] {
  return elements.flatMap((element) => {
    if (kindOf(element) === 'input') return [element];
    return element.type === 'list' ? [] : boundInputs(childrenOf(element));
  });
}

const isFile = ({ type }: FieldSchema): boolean => type.endsWith('file');
const isPlain = (field: FieldSchema): boolean => targetOf(field) === undefined;
const takesText = (field: FieldSchema): boolean => isPlain(field) && field.type !== 'boolean';

/** The fields that a type of input suits. A type that is not here suits any. */
const SUITS = new Map<string, (field: FieldSchema) => boolean>([
  ['text', takesText],
  ['textarea', takesText],
  ['richtext', ({ type }) => type === 'text' || type === 'multi-language'],
  ['date', (field) => isTime(field) || field.type === 'text'],
  ['toogle', ({ type }) => type === 'boolean'],
  ['checkbox', ({ type }) => type === 'boolean'],
  ['files', isFile],
  ['userSelect', (field) => targetOf(field) === 'Users'],
]);

function sourceFaults({ items }: JsonObject, field: FieldSchema): Fault[] {
  const [listed, target] = [textAt(items, 'targetEntityName'), targetOf(field)];
  if (listed === undefined || target === undefined) return [];
  const isOwnGroup =
    !isEnum(field) || (textAt(items, 'enum_id') ?? field.subType) === field.subType;
  if (listed === target && isOwnGroup) return [];
  return [['wrong-source', 'items', `it takes ${(isEnum(field) && field.subType) || target}`]];
}

export function bindingFaults(input: JsonObject, entity: FormEntity): Fault[] {
  const [name = '', ...path] = nameOf(input).split('.');
  const field = entity.fields.find((one) => one.name === name);
  if (!field) {
    // A table may stand for a tabular part, which is no field.
    if (name === '' || input.type === 'table' || entity.hasOwnInputs) return [];
    const hint = nearestHint(
      name,
      entity.fields.map((one) => one.name),
    );
    return [['missing-field', 'name', hint === '' ? entity.name : `${entity.name}.${hint}`]];
  }
  if (path.length > 0 || (isOpaque(field) && field.type !== 'multi-language')) return [];
  const suits = SUITS.get(textAt(input, 'type') ?? '')?.(field) ?? true;
  return suits
    ? sourceFaults(input, field)
    : [['unfit-type', 'type', `the field is ${field.type}`]];
}

export function coverageFaults(elements: JsonObject[], { fields }: FormEntity): Fault[] {
  const names = new Set(elements.map(nameOf));
  return fields
    .filter(
      ({ isClientField, type, definition }) =>
        isClientField &&
        type !== 'serial' &&
        definition.required &&
        definition.default === undefined,
    )
    .filter(({ name }) => !names.has(name))
    .map(({ name }): Fault => ['required-left-out', undefined, name]);
}
