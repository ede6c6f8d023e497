import { badRequest } from '../refusal.js';
import { isObject } from '../scalars.js';
import type { Field } from '../schema/model.js';
import { isToMany } from '../schema/model.js';
import type { Row, Table, Values } from '../store/table.js';
import { MAX_RELATION_DEPTH } from './path.js';
import type { Reader, Relation } from './relations.js';
import { relationOf } from './relations.js';
import type { Projection } from './request.js';

export type Projector = (row: Row) => Values;
type Column = (row: Row) => unknown;

const MAX_TREE_DEPTH = 100;

function invalid({ name }: Field): Error {
  return badRequest(`Invalid projection of field "${name}"`);
}

/** As a Postgres driver hands over `bigint` and `numeric` columns. */
function numberAsText({ name, decimalPlaces }: Field): Column {
  return ({ [name]: value }) =>
    typeof value === 'number' ? value.toFixed(decimalPlaces ?? 0) : value;
}

function plainColumn({ tenant }: Reader, field: Field, wanted: unknown): Column {
  const isText =
    (field.name === 'id' || field.type === 'numeric') && tenant.speaks('numbers-as-text');
  if (wanted === true && isText) return numberAsText(field);
  if (wanted === true) return (row) => row[field.name];
  if (!isObject(wanted) || (field.type !== 'icon' && field.type !== 'multi-language')) {
    throw invalid(field);
  }
  return ({ [field.name]: value }) =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).filter(([key]) => wanted[key]))
      : value;
}

function relationColumn(field: Field, { one, many }: Relation, project: Projector): Column {
  if (isToMany(field)) return (row) => many(row).map(project);
  return (row) => {
    const related = one(row);
    return related ? project(related) : null;
  };
}

function column(reader: Reader, field: Field, wanted: unknown, depth: number): Column {
  const relation = relationOf(reader, field);
  if (!relation) return plainColumn(reader, field, wanted);
  // Assumed: a relation projected as `true` brings its id and nothing of its content.
  const inner = wanted === true ? { id: true } : wanted;
  if (!isObject(inner)) throw invalid(field);
  // Described: the platform adds deletedAt to every relation it expands.
  const project = compile(reader, relation.target, { ...inner, deletedAt: true }, depth + 1);
  return relationColumn(field, relation, project);
}

function treeDepth(wanted: unknown): number | undefined {
  const depth =
    typeof wanted === 'string' ? /^#expand_tree\((\d+)\)$/.exec(wanted)?.[1] : undefined;
  return depth === undefined ? undefined : Math.min(Number(depth), MAX_TREE_DEPTH);
}

/** Repeats the projection of a row for its descendants; the deepest level shows no children. */
function withTree(
  reader: Reader,
  table: Table,
  field: Field,
  levels: number,
  project: Projector,
): Projector {
  const relation = relationOf(reader, field);
  if (field.type !== 'one-to-many' || relation?.target !== table) throw invalid(field);
  const expand = (row: Row, left: number): Values => ({
    ...project(row),
    [field.name]: left === 0 ? [] : relation.many(row).map((child) => expand(child, left - 1)),
  });
  return (row) => expand(row, levels);
}

function compile(reader: Reader, table: Table, projection: Projection, depth: number): Projector {
  if (depth > MAX_RELATION_DEPTH) throw badRequest('The projection is nested too deeply');
  const columns: { name: string; read: Column }[] = [];
  let project: Projector = (row) => {
    const values: Values = {};
    for (const { name, read } of columns) values[name] = read(row);
    return values;
  };
  for (const [name, wanted] of Object.entries(projection)) {
    const field = table.field(name);
    const levels = treeDepth(wanted);
    if (levels !== undefined) project = withTree(reader, table, field, levels, project);
    else if (wanted !== false) columns.push({ name, read: column(reader, field, wanted, depth) });
  }
  return project;
}

/** Without a projection a row comes whole: every stored field, with relations as ids. */
export function compileProjection(
  reader: Reader,
  table: Table,
  projection?: Projection | null,
): Projector {
  if (projection && Object.keys(projection).length > 0)
    return compile(reader, table, projection, 0);
  const whole = Object.fromEntries(
    table.storedFields.filter(({ isEnvelope }) => !isEnvelope).map(({ name }) => [name, true]),
  );
  return compile(reader, table, whole, 0);
}

/** Described: three lists of field names, the same on every row. Their content is assumed. */
export function withAccessKeys(table: Table, project: Projector): Projector {
  const fields = [...table.entity.fields.values()];
  const access = {
    $readAccess: fields.map(({ name }) => name),
    $updateAccess: fields.filter(({ generated }) => !generated).map(({ name }) => name),
    $instanceAccess: ['read', 'update', 'remove'],
  };
  return (row) => Object.assign(project(row), access);
}

/** What a write answers with. No flag switches its access keys off. */
export function compileEcho(
  reader: Reader,
  table: Table,
  returning?: Projection | null,
): Projector {
  return withAccessKeys(table, compileProjection(reader, table, returning));
}
