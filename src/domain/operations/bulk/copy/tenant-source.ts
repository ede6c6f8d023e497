import { hasCode, invalidArgument } from '../../../base/errors.js';
import { entriesOf, isJsonObject, type Json } from '../../../base/json.js';
import { quote } from '../../../base/text/quote.js';
import type { CallContext, ReadContext } from '../../../core/call/call-context.js';
import type { SourceTable } from '../../../core/load/source.js';
import { prepareFilters } from '../../../core/read/prepare-filters.js';
import { targetOf } from '../../../platform/field-kinds.js';
import { readFilters, type Filter } from '../../../platform/filters.js';
import type { RecordSource } from './plan-copy.js';
import type { FileValue } from './source-files.js';
import { tenantTable, type TableRequest } from './tenant-table.js';

export interface CopyRequest {
  source: string;
  entity_names: string[];
  key_fields_json?: Record<string, string[]> | undefined;
  filters_json?: Json | undefined;
}

/** A row of these is an account, a stored file or a piece of schema, which no insert makes. */
export const NEVER_COPIED = ['Users', 'Files', 'Enums', 'Entities', 'Fields'];

function filtersByEntity(given: Json | undefined, names: string[]): Map<string, Filter[]> {
  if (given === undefined) return new Map();
  const isByEntity = isJsonObject(given) && !('field' in given) && !('filters' in given);
  const entries = isByEntity
    ? entriesOf(given)
    : names.map((name): [string, Json] => [name, given]);
  const stranger = entries.find(([name]) => !names.includes(name));
  if (stranger || (!isByEntity && names.length > 1))
    throw invalidArgument(
      stranger
        ? `filters_json names ${quote(stranger[0])}, which is not a copied entity with records of its own.`
        : 'filters_json does not say which entity it is for.',
      `Write {"${names[0] ?? ''}": [{"field": …, "value": …}]}.`,
    );
  return new Map(entries.map(([name, filters]) => [name, readFilters(filters)]));
}

/** Leaves out tabular parts, which come with their entity. */
async function wholeEntities(source: ReadContext, typed: string[]): Promise<string[]> {
  const listed = await source.schemas.entities({ fresh: true });
  const names = new Set<string>();
  for (const name of typed) names.add((await source.schemas.of(name)).name);
  return [...names].filter((name) => {
    if (NEVER_COPIED.includes(name))
      throw invalidArgument(
        `${name} cannot be copied.`,
        'Leave it out: what points at it is matched by name.',
      );
    const { isTabularPart = false, parent = '' } = listed.find((one) => one.name === name) ?? {};
    if (isTabularPart && !names.has(parent))
      throw invalidArgument(
        `${name} is a tabular part.`,
        `Name ${parent || 'its entity'}, and its rows come along.`,
      );
    return !isTabularPart;
  });
}

function assertKeysUsed(keyed: string[], tables: SourceTable[]): void {
  const used = tables.flatMap(({ entity, slots }) => [
    entity,
    ...slots.map(({ field }) => targetOf(field)),
  ]);
  const stranger = keyed.find((name) => !used.includes(name));
  if (stranger === undefined) return;
  throw invalidArgument(
    `key_fields_json names ${quote(stranger)}, which is neither copied nor pointed at.`,
    'Spell it as list_entities does.',
  );
}

/** The entity that holds the comments to copy, or why they stay behind. Nothing, if there are none. */
async function commentsToCopy(
  context: ReadContext,
  source: ReadContext,
  entity: string,
  named: string[],
): Promise<string | RecordSource['skipped'][number] | undefined> {
  const takesComments = async ({ schemas }: ReadContext): Promise<boolean> =>
    entity === 'Tasks' || (await schemas.of(entity)).options.comments === true;
  if (!(await takesComments(source))) return undefined;
  const name = await source.schemas.commentsEntity(entity);
  try {
    if (named.includes(name) || (await source.records.count(name, {})) === 0) return undefined;
  } catch (error) {
    if (!hasCode(error, 'forbidden', 'refused_by_policy', 'unknown_entity')) throw error;
    return { entity, reason: `its comments were not copied: ${error.message}` };
  }
  return (await takesComments(context))
    ? name
    : { entity: name, reason: `the target takes no comments on ${entity}` };
}

/** Another tenant, read under the same policy as this one. */
export async function tenantSource(
  context: CallContext,
  request: CopyRequest,
): Promise<RecordSource> {
  const source = await context.elsewhere(request.source);
  if (source.tenant.origin === context.tenant.origin)
    throw invalidArgument(
      `${source.tenant.alias} is both the source and the current tenant.`,
      'Switch to the tenant that is to get the records, or name another source.',
    );
  const names = await wholeEntities(source, request.entity_names);
  const filters = filtersByEntity(request.filters_json, names);
  const keys = new Map(Object.entries(request.key_fields_json ?? {}));
  const files: FileValue[] = [];
  const tableOf = (entity: string, rest: Partial<TableRequest>): Promise<SourceTable | undefined> =>
    tenantTable(context, source, {
      entity,
      isPart: false,
      keyNames: keys.get(entity),
      filters: [],
      onFiles: (value) => files.push(value),
      ...rest,
    });

  const [tables, skipped]: [SourceTable[], RecordSource['skipped']] = [[], []];
  for (const entity of names) {
    const table = await tableOf(entity, {
      filters: await prepareFilters(source, entity, filters.get(entity)),
    });
    if (!table)
      throw invalidArgument(
        `${entity} has no unique field and no title field to match its records by.`,
        `Give a key, as in key_fields_json={"${entity}": ["code"]}.`,
      );
    tables.push(table);
    if (await source.schemas.hidesPartsOf(entity))
      skipped.push({ entity, reason: 'a tabular part hidden by policy was not copied' });
    const here = (await context.schemas.tabularParts(entity)).map(({ name }) => name);
    for (const { name } of await source.schemas.tabularParts(entity)) {
      const part = here.includes(name) ? await tableOf(name, { isPart: true }) : undefined;
      if (part) tables.push(part);
      else skipped.push({ entity: name, reason: 'the target has no such tabular part' });
    }
    const comments = await commentsToCopy(context, source, entity, names);
    if (typeof comments === 'object') skipped.push(comments);
    else if (comments !== undefined)
      tables.push(...[(await tableOf(comments, { isPart: true, onlyAdds: true })) ?? []].flat());
  }
  assertKeysUsed([...keys.keys()], tables);

  async function lookUp(entity: string): Promise<SourceTable | string> {
    const noKey = `${entity} has no title field to match by: give its key in key_fields_json`;
    try {
      return (await tableOf(entity, { isLookUp: true })) ?? noKey;
    } catch (error) {
      if (keys.has(entity) || !hasCode(error, 'invalid_argument')) throw error;
      return error.message;
    }
  }
  return {
    name: source.tenant.alias,
    holdsRecords: true,
    keyArgument: 'key_fields_json',
    tables,
    skipped,
    files,
    lookUp,
  };
}
