import { invalidArgument, unlessRefused } from '../../../domain/base/errors.js';
import { valueAt, type Json } from '../../../domain/base/json.js';
import { quote } from '../../../domain/base/text/quote.js';
import type { CallContext } from '../../../domain/core/call/call-context.js';
import type { Operation } from '../../../domain/core/call/define-operation.js';
import { resolvePath } from '../../../domain/core/read/field-path.js';
import { labelProjection } from '../../../domain/core/read/titles.js';
import { withoutLiveMarks } from '../../../domain/core/trimming/live-relations.js';
import { targetOf } from '../../../domain/platform/field-kinds.js';
import {
  mergeProjections,
  projectionArgument,
  projectionOfPath,
  type Projection,
} from '../../../domain/platform/projection.js';
import type { RecordReader } from '../../../domain/ports/records-api.js';
import { hyphenated } from './flags.js';
import type { Flags } from './given-arguments.js';
import { pickFields } from './pick-fields.js';

/** A call that `--fields` has narrowed. */
export interface Narrowed {
  operation: Operation;
  given: Flags;
  pick: (value: Json, flat: boolean) => Json;
}

function readPaths(typed: string): string[] {
  const paths = [...new Set(typed.split(',').map((path) => path.trim()))];
  if (paths.every((path) => /^[^\s.{}[\]"]+(?:\.[^\s.{}[\]"]+)*$/.test(path))) return paths;
  throw invalidArgument(
    `--fields takes names with commas between them, and ${quote(typed)} is not that.`,
    'Write --fields id,title,stage.name.',
  );
}

/** The titles of the relations among these paths. Asked for by name alone, a relation is a bare id. */
async function titlesOf(
  context: CallContext,
  entity: string,
  paths: string[],
): Promise<Projection> {
  const titles = paths.map(async (path) => {
    const resolved = await unlessRefused(resolvePath(context.schemas, entity, path));
    const field = resolved && 'field' in resolved ? resolved.field : undefined;
    const target = field && targetOf(field);
    if (!field || target === undefined || !(await context.isVisible(target))) return {};
    return projectionOfPath(path, await labelProjection(field, context.schemas));
  });
  return (await Promise.all(titles)).reduce(mergeProjections, {});
}

function withTitles(context: CallContext, paths: string[]): CallContext {
  const { records } = context;
  const search: RecordReader['search'] = async (entity, query, window) => {
    // Only the caller's own projection is verbatim: names are looked up with others.
    if (!query.verbatim) return records.search(entity, query, window);
    const titles = await titlesOf(context, entity, paths);
    const fields = mergeProjections(query.fields, titles);
    const rows = await records.search(entity, { ...query, fields }, window);
    return rows.map((row) => withoutLiveMarks(row, titles));
  };
  return { ...context, records: { ...records, search } };
}

/** Asks the tenant for the fields where the operation can, and picks them from the answer. */
export function chooseFields(operation: Operation, given: Flags, typed: string): Narrowed {
  const paths = readPaths(typed);
  const pick = (value: Json, flat: boolean): Json => pickFields(value, paths, flat);
  const name = Object.keys(operation.input).find(
    (key) => operation.input[key] === projectionArgument,
  );
  if (name === undefined) return { operation, given, pick };
  if (given[name] != null)
    throw invalidArgument(`--fields and --${hyphenated(name)} do one job.`, 'Give one of them.');
  return {
    operation: {
      ...operation,
      bind(args) {
        const behave = operation.bind(args);
        return (context) => behave(withTitles(context, paths));
      },
    },
    given: { ...given, [name]: paths },
    // The verdict of validate_select is about the fields, and holds none of them.
    pick: (value, flat) =>
      Array.isArray(value) || valueAt(value, 'id') !== undefined ? pick(value, flat) : value,
  };
}
