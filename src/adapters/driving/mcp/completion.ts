import * as z from 'zod';
import type { JsonObject } from '../../../domain/base/json.js';
import type { Answer } from '../../../domain/core/call/answer.js';
import { textsOf } from '../../../domain/core/read/titles.js';
import type { McpServerParts } from './mcp-server.js';
import { PROMPTS } from './prompts.js';
import { INVALID_PARAMS, RequestError } from './request-error.js';
import { ID_AND_TITLE, PAGES, SCHEMAS, TASKS, templatesOf } from './resources.js';
import { tenantReader, type Read } from './tenant-reader.js';

const MOST_VALUES = 20;
const MOST_WORDS = 8;

type Completion = { values: string[]; hasMore: boolean };
type Completer = (read: Read, typed: string) => Promise<Completion>;

interface Asked {
  ref: { type: 'ref/prompt'; name: string } | { type: 'ref/resource'; uri: string };
  argument: { name: string; value: string };
}

const titled = z.object({ id: z.number(), title: z.json().optional() });
const named = z.object({ name: z.string() });

function completionOf<Row>(
  { value, nextOffset }: Answer,
  row: z.ZodType<Row>,
  valueOf: (row: Row) => string,
): Completion {
  return { values: z.array(row).parse(value).map(valueOf), hasMore: nextOffset !== undefined };
}

/** A value has no label of its own, and nobody knows a record by its id. */
function withTitle({ id, title }: z.infer<typeof titled>): string {
  const words = textsOf(title)[0]?.match(/[\p{L}\p{N}]{1,30}/gu) ?? [];
  return [id, ...words.slice(0, MOST_WORDS)].join('-');
}

const records =
  (entity_name: string): Completer =>
  async (read, typed) => {
    async function find(which: JsonObject): Promise<Completion> {
      const args = { entity_name, fields_json: { id: true, title: true }, limit: MOST_VALUES };
      return completionOf(await read('search_records', { ...args, ...which }), titled, withTitle);
    }
    const id = ID_AND_TITLE.exec(typed)?.[1];
    const byId = id && (await find({ filters_json: [{ field: 'id', value: Number(id) }] }));
    return byId && byId.values.length > 0 ? byId : find({ search: typed });
  };

const entities: Completer = async (read, search) =>
  completionOf(
    await read('list_entities', { search, limit: MOST_VALUES }),
    named,
    ({ name }) => name,
  );

/** By template and variable. */
const COMPLETERS = new Map<string, Completer>([
  [`${TASKS} id`, records('Tasks')],
  [`${PAGES} id`, records('Pages')],
  [`${SCHEMAS} entity`, entities],
]);

export async function complete(
  parts: McpServerParts,
  { ref, argument }: Asked,
  signal: AbortSignal,
): Promise<{ completion: Completion }> {
  const isKnown =
    ref.type === 'ref/prompt'
      ? PROMPTS.some(({ name }) => name === ref.name)
      : templatesOf(parts).some(({ uriTemplate }) => uriTemplate === ref.uri);
  if (!isKnown) throw new RequestError(INVALID_PARAMS, 'There is no such prompt or template.');
  const completer = 'uri' in ref ? COMPLETERS.get(`${ref.uri} ${argument.name}`) : undefined;
  // Every completer reads with a tool of this one's toolset.
  if (!completer || !parts.toolbox.offered('search_records'))
    return { completion: { values: [], hasMore: false } };
  return { completion: await completer(tenantReader(parts, signal), argument.value.trim()) };
}
