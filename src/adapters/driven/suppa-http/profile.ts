import * as z from 'zod';
import { nearestHint } from '../../../domain/base/text/nearest.js';
import { FIELDS_OF_EVERY_RECORD } from '../../../domain/core/write/fields/builder-checks.js';
import { erasesForGood } from './final-url.js';
import {
  ASSUMED_COLUMNS,
  ASSUMED_ENTITIES,
  ASSUMED_KEYS,
  ROUTES,
  type Route,
  type Wire,
} from './routes.js';

const PROFILE_VERSION = 1;

/** An optional method, then a plain path: no host, no dots, no encoding to hide behind. */
const REQUEST_LINE = /^(?:(GET|POST|PUT|PATCH) )?((?:\/[\w{}-]+)+(?:\?[\w{}=&-]+)?)$/;

/** `data-bulk` can remove rows, and nobody knows whether for good. */
const MAY_ERASE = /(?<!un)delete|purge|erase|destroy|truncate|data-bulk/i;

/** Keys that a body already uses for something else. */
const TAKEN_KEYS = ['fields', 'limit', 'offset', 'orderBy', 'searchValue', 'conditions'];

const placeholders = (template: string): string =>
  (template.match(/\{[^}]*\}?|\}/g) ?? []).sort().join(' ');

/** Whether two paths could name the same route, with a placeholder standing for anything. */
function overlap(first: string, second: string): boolean {
  const segments = (path: string): string[] => path.toLowerCase().replace(/\?.*/, '').split('/');
  const [a, b] = [segments(first), segments(second)];
  const isOpen = (segment = ''): boolean => segment.includes('{');
  return (
    a.length === b.length &&
    a.every((part, at) => part === b[at] || (isOpen(b[at]) && (isOpen(part) || at < a.length - 1)))
  );
}

function routeFault(name: string, original: Route, changed: Route): string | undefined {
  const { path, method } = changed;
  if (original.evidence === 'documented')
    return 'is documented, and only a guess can be overridden';
  if (MAY_ERASE.test(path) || erasesForGood(new URL(path, 'http://localhost'))) {
    return 'could delete records permanently';
  }
  // A file may be found by its stored path instead of its id.
  const named = name.startsWith('download') ? path.replace('{filePath}', '{id}') : path;
  if (placeholders(named) !== placeholders(original.path)) {
    return `must have exactly these placeholders: ${placeholders(original.path) || 'none'}`;
  }
  if (!original.writes && method !== 'GET' && method !== 'POST')
    return 'reads, so it is GET or POST';
  // A tenant may well change a field through the route that changes its entity.
  const own = name === 'updateField' ? [name, 'updateEntity'] : [name];
  const [other] =
    Object.entries(ROUTES).find(
      ([known, route]) => !own.includes(known) && route.writes && overlap(path, route.path),
    ) ?? [];
  return other && `would send its request to the route ${other}, which writes something else`;
}

type Override<Value> = (name: string, original: Value, text: string) => Value | { fault: string };

const overrideRoute: Override<Route> = (name, original, text) => {
  const [, method = original.method, path] = REQUEST_LINE.exec(text) ?? [];
  if (path === undefined)
    return { fault: `must be a path on the tenant, such as ${original.path}` };
  const changed = {
    ...original,
    path,
    method: z.enum(['GET', 'POST', 'PUT', 'PATCH']).parse(method),
  };
  const fault = routeFault(name, original, changed);
  return fault ? { fault } : changed;
};

const overrideKey: Override<string> = (_name, original, text) =>
  /^[a-zA-Z$][\w$]*$/.test(text) &&
  (text === original || !TAKEN_KEYS.includes(text)) &&
  !/hard|perm|force|purge/i.test(text)
    ? text
    : { fault: 'must be a plain key that means nothing else to the platform' };

const overrideEntity: Override<string> = (_name, original, text) =>
  /^[\w{}]+$/.test(text) && placeholders(text) === placeholders(original)
    ? text
    : { fault: `must be an entity's name, such as ${original}` };

const overrideColumn: Override<string> = (_name, original, text) =>
  /^[a-zA-Z]\w*$/.test(text) && !FIELDS_OF_EVERY_RECORD.includes(text)
    ? text
    : { fault: `must be a field's name, such as ${original}` };

const isFault = (result: unknown): result is { fault: string } =>
  typeof result === 'object' && result !== null && 'fault' in result;

/** A section of the file, read as the table that results from it. */
function section<Name extends string, Value>(
  table: Record<Name, Value>,
  override: Override<Value>,
): z.ZodType<Record<Name, Value>> {
  const originals = new Map<string, Value>(Object.entries(table));
  return z
    .record(z.string(), z.string().max(300))
    .prefault({})
    .transform((given, context) => {
      const changes = Object.entries(given).flatMap(([name, text]) => {
        const original = originals.get(name);
        const result =
          original === undefined
            ? { fault: `is no known entry.${nearestHint(name, [...originals.keys()])}` }
            : override(name, original, text);
        if (!isFault(result)) return [[name, result] as const];
        context.addIssue({ code: 'custom', path: [name], message: result.fault });
        return [];
      });
      return { ...table, ...Object.fromEntries(changes) };
    });
}

/** A path, so that a link never leads away from the tenant. */
const linkPattern = (wanted: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .max(300)
    .refine(
      (text) => /^\/(?!\/)[\w{}/?=&#.-]+$/.test(text) && placeholders(text) === wanted,
      `must be a path on the tenant with exactly these placeholders: ${wanted}`,
    )
    .optional();

/** What a tenant's profile may change: where a guess points, but never whether it writes. */
export const profileSchema: z.ZodType<Omit<Wire, 'profilePath'>> = z.strictObject({
  version: z.literal(
    PROFILE_VERSION,
    `must be ${PROFILE_VERSION}, the only one that this release reads`,
  ),
  routes: section<keyof typeof ROUTES, Route>(ROUTES, overrideRoute),
  keys: section(ASSUMED_KEYS, overrideKey),
  entities: section(ASSUMED_ENTITIES, overrideEntity),
  columns: section(ASSUMED_COLUMNS, overrideColumn),
  links: z
    .strictObject({
      task: linkPattern('{id}'),
      page: linkPattern('{id}'),
      record: linkPattern('{entity} {id}'),
    })
    .optional(),
});
