import type { FieldSpec, FieldType, Title } from './model.js';

type Details = Partial<FieldSpec>;
type Plain = (name: string, details?: Details) => FieldSpec;
type Linked = (name: string, target: string, details?: Details) => FieldSpec;

function plain(type: FieldType, fixed: Details = {}): Plain {
  return (name, details) => ({ name, type, ...fixed, ...details });
}

function linked(type: FieldType): Linked {
  return (name, relationTarget, details) => ({ name, type, relationTarget, ...details });
}

function grouped(type: FieldType): Linked {
  return (name, group, details) => linked(type)(name, group, { subType: group, ...details });
}

export const text = plain('text');
export const html = plain('text', { subType: 'html_text' });
export const integer = plain('integer');
export const numeric = plain('numeric', { decimalPlaces: 2 });
export const flag = plain('boolean', { defaultValue: false });
export const timestamp = plain('timestamp', { subType: 'timestamp' });
export const date = plain('timestamp', { subType: 'date' });
export const json = plain('json');
export const icon = plain('icon');
export const translated = plain('multi-language');
export const file = plain('file', { relationTarget: 'Files' });
export const files = plain('multi-file', { relationTarget: 'Files' });
export const toOne = linked('many-to-one');
export const toMany = linked('many-to-many');
export const oneOf = grouped('enum');
export const manyOf = grouped('multi-enum');

export function ownedRows(name: string, relationTarget: string, inverse: string): FieldSpec {
  return { name, type: 'one-to-many', relationTarget, inverse };
}

export function titled(en: string, uk: string): { title: Title } {
  return { title: { en, uk } };
}

/** Assumed for a task's title and a user's name, which the vendor's clients look for by full text. */
export const SEARCHABLE = { options: { searchable: true } };
