import { hasCode, SuppaError, unlessRefused } from '../../base/errors.js';
import { nearest } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { isOpaque, targetOf } from '../../platform/field-kinds.js';
import { conditionsIn, type Filter } from '../../platform/filters.js';
import type { Order } from '../../platform/order.js';
import { pathsIn, type Projection } from '../../platform/projection.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { Schemas } from '../schemas/schemas.js';

export type PathProblem = { path: string; message: string; nearest: string | null };

/** `field` is missing when the path leads where no schema does, such as inside a json value. */
type Resolved = { trail: FieldSchema[]; field?: FieldSchema } | { problem: PathProblem };

function problem(path: string, cause: string, near: string | undefined): Resolved {
  const hint = near === undefined ? '' : ` The nearest real one is ${quote(near)}.`;
  const message = `${quote(path)} does not resolve: ${cause}.${hint}`;
  return { problem: { path, message, nearest: near ?? null } };
}

/** Each correction walks the path again. */
const LONGEST_MENDED = 8;

/** The path with one name corrected, and as much of its tail as then leads to a real field. */
async function mended(
  schemas: Schemas,
  root: string,
  names: string[],
  at: number,
  name: string,
): Promise<string> {
  const whole = names.with(at, name).join('.');
  const head = [...names.slice(0, at), name].join('.');
  if (at === names.length - 1 || names.length > LONGEST_MENDED) return head;
  const resolved = await resolvePath(schemas, root, whole);
  if (!('problem' in resolved)) return whole;
  return resolved.problem.nearest ?? head;
}

/** Fails where the entity lists hide the target and the path asks for more than its id. */
async function mayDescribe(schemas: Schemas, target: string, rest: string[]): Promise<boolean> {
  try {
    return Boolean(await schemas.of(target));
  } catch (error) {
    const isRefused = hasCode(error, 'refused_by_policy') && rest.join('.') !== 'id';
    if (isRefused || !(error instanceof SuppaError) || error.code === 'cancelled') throw error;
    return false;
  }
}

/** Follows a dotted path from an entity through its relations. */
export async function resolvePath(schemas: Schemas, root: string, path: string): Promise<Resolved> {
  const names = path.split('.');
  const trail: FieldSchema[] = [];
  let entity = root;
  for (const [at, name] of names.entries()) {
    const field = await schemas.field(entity, name);
    if (!field) {
      const known = (await schemas.of(entity)).fields.map((real) => real.name);
      const near = nearest(name, known);
      const cause = `${entity} has no field ${quote(name)}`;
      return problem(path, cause, near && (await mended(schemas, root, names, at, near)));
    }
    trail.push(field);
    if (at === names.length - 1) return { trail, field };
    if (isOpaque(field)) break;
    const target = targetOf(field);
    if (target === undefined) {
      const cause = `${entity}.${name} is ${field.type}, not a relation`;
      return problem(path, cause, names.slice(0, at + 1).join('.'));
    }
    // The caller may follow a relation whose target's schema is hidden from them.
    if (!(await mayDescribe(schemas, target, names.slice(at + 1)))) break;
    entity = target;
  }
  return { trail };
}

/** The field at the end of a path. Nothing, where the path is wrong or cannot be followed. */
export async function fieldAt(
  schemas: Schemas,
  root: string,
  path: string,
): Promise<FieldSchema | undefined> {
  const resolved = await unlessRefused(resolvePath(schemas, root, path));
  return resolved && 'trail' in resolved ? resolved.field : undefined;
}

export function unknownField(entity: string, problems: PathProblem[]): SuppaError {
  return new SuppaError(
    'unknown_field',
    problems
      .slice(0, 3)
      .map(({ message }) => message)
      .join(' '),
    `describe_entity lists the fields of ${entity}.`,
  );
}

/** The field at the end of a path, with the relations that lead to it. */
export async function requirePath(
  schemas: Schemas,
  entity: string,
  path: string,
): Promise<{ trail: FieldSchema[]; field?: FieldSchema }> {
  const resolved = await resolvePath(schemas, entity, path);
  if ('problem' in resolved) throw unknownField(entity, [resolved.problem]);
  return resolved;
}

export interface NamedPaths {
  fields?: Projection | undefined;
  filters?: Filter[] | undefined;
  order?: Order[] | undefined;
}

export async function findPathProblems(
  schemas: Schemas,
  entity: string,
  { fields = {}, filters = [], order = [] }: NamedPaths,
): Promise<PathProblem[]> {
  const compared = [...conditionsIn(filters), ...order].map(({ field }) => field);
  const paths = [...new Set([...pathsIn(fields), ...compared])];
  const resolved = await Promise.all(paths.map((path) => resolvePath(schemas, entity, path)));
  return resolved.flatMap((result) => ('problem' in result ? result.problem : []));
}
