import * as z from 'zod';
import { atPlace, invalidArgument } from '../../base/errors.js';
import { entriesOf, type JsonObject } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import { argumentSpecs } from '../../core/call/argument-specs.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { checkArguments } from '../../core/call/define-operation.js';
import { readArguments } from '../../core/call/read-arguments.js';
import { where } from '../../platform/filters.js';
import type { selectRows } from '../bulk/select-rows.js';
import { searchTasks } from './search-tasks.js';
import { byId, OPPOSITE_OF_FLAG, selectTasks } from './task-filters.js';

type Chosen = { task_ids?: number[] | undefined; where_json?: JsonObject | undefined };

/** A limit or an order would suggest that fewer tasks change than do. */
const NO_FILTERS = ['limit', 'offset', 'order_by', 'fields_json', 'tenant'];

/** A read takes these for unset. Here that would change tasks that were not meant. */
function assertEachSelects(given: JsonObject): void {
  for (const [name, value] of entriesOf(given)) {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (!/^(false|null|[\s,[\]{}]*)$/.test(text)) continue;
    const how =
      OPPOSITE_OF_FLAG[name] ??
      (name.startsWith('assign') ? 'unassigned=true' : 'filters_json with "is null"');
    throw invalidArgument(
      `where_json has ${name}: ${quote(value)}, which would filter nothing.`,
      `Leave it out, or say it with ${how}.`,
    );
  }
}

export async function selectionOf(
  context: ReadContext,
  { task_ids, where_json = {} }: Chosen,
): Promise<Parameters<typeof selectRows>[2]> {
  assertEachSelects(where_json);
  const specs = argumentSpecs(searchTasks).filter(({ name }) => !NO_FILTERS.includes(name));
  const args = await atPlace('where_json', async () =>
    checkArguments(z.object(searchTasks.input), readArguments(where_json, specs)),
  );
  const { filters = [], text } = await selectTasks(context, args);
  const all = [
    ...filters,
    ...byId('parent', args.parent_id),
    ...(args.task_ids ? [where('id', 'in', args.task_ids)] : []),
  ];
  if (!task_ids && all.length === 0 && text === undefined)
    throw invalidArgument(
      'Nothing says which tasks.',
      'Give task_ids, or where_json with at least one filter.',
    );
  return { record_ids: task_ids, prepared: { filters: all, text } };
}
