import { badRequest } from '../refusal.js';
import { isObject } from '../scalars.js';
import { isToMany } from '../schema/model.js';
import type { Field } from '../schema/model.js';
import type { Row, Table } from '../store/table.js';
import { relationOf } from './relations.js';
import type { Reader, Relation } from './relations.js';

export const MAX_RELATION_DEPTH = 8;

export type Kind = 'id' | 'text' | 'number' | 'boolean' | 'date' | 'timestamp' | 'json';

/** A dotted path, resolved against the schema. Through a to-many relation it has many values. */
export type Path =
  | { kind: Kind; toMany: false; read: (row: Row) => unknown }
  | { kind: Kind; toMany: true; read: (row: Row) => unknown[] };

function kindOf({ name, type, subType }: Field): Kind {
  if (name === 'id') return 'id';
  if (['integer', 'serial', 'numeric'].includes(type)) return 'number';
  if (type === 'timestamp') return subType === 'date' ? 'date' : 'timestamp';
  if (type === 'text' || type === 'uuid') return 'text';
  return type === 'boolean' ? 'boolean' : 'json';
}

function textInside(name: string, keys: string[]): Path {
  const read = ({ [name]: value }: Row): unknown =>
    isObject(value)
      ? (keys.map((key) => value[key]).find((v) => typeof v === 'string') ?? null)
      : null;
  return { kind: 'text', toMany: false, read };
}

function columnPath(reader: Reader, field: Field, [key, ...beyond]: string[]): Path {
  const { name, type } = field;
  if (key === undefined) {
    // Assumed: a multi-language field compares in the language of the request.
    if (type === 'multi-language') return textInside(name, [reader.language, 'en']);
    return { kind: kindOf(field), toMany: false, read: (row) => row[name] };
  }
  if (beyond.length === 0 && (type === 'multi-language' || type === 'icon')) {
    return textInside(name, [key]);
  }
  throw badRequest(`Field "${key}" not found`);
}

function joinedPath(field: Field, { one, many }: Relation, inner: Path): Path {
  const { kind } = inner;
  if (isToMany(field) || inner.toMany) {
    // As in a left join, a row with nothing on the other side has one value: null.
    const read = (row: Row): unknown[] => {
      const related = many(row);
      return related.length === 0 ? [null] : related.flatMap(inner.read);
    };
    return { kind, toMany: true, read };
  }
  const read = (row: Row): unknown => {
    const related = one(row);
    return related ? inner.read(related) : null;
  };
  return { kind, toMany: false, read };
}

function follow(reader: Reader, table: Table, [name = '', ...rest]: string[]): Path {
  const field = table.field(name);
  const relation = relationOf(reader, field);
  if (!relation) return columnPath(reader, field, rest);
  const inner = rest.length === 0 ? ['id'] : rest;
  if (!isToMany(field) && inner.join('.') === 'id') {
    // The foreign key itself, which still matches when the related row is deleted.
    return { kind: 'id', toMany: false, read: (row) => row[name] };
  }
  return joinedPath(field, relation, follow(reader, relation.target, inner));
}

export function resolvePath(reader: Reader, table: Table, path: string): Path {
  const names = path.split('.');
  if (names.length > MAX_RELATION_DEPTH) throw badRequest(`Path "${path}" is nested too deeply`);
  return follow(reader, table, names);
}

/** Sorting and grouping need one comparable value per row. */
export function resolveKey(reader: Reader, table: Table, path: string): Path {
  const resolved = resolvePath(reader, table, path);
  if (resolved.toMany || resolved.kind === 'json') {
    throw badRequest(`Field "${path}" cannot be sorted or grouped`);
  }
  return resolved;
}
