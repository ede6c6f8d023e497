import * as z from 'zod';
import { idOf, isJsonObject, type Json, type JsonObject } from '../../../domain/base/json.js';
import { withoutAccessKeys } from '../../../domain/core/trimming/access-keys.js';

/** For values that `JSON.parse` made, which need no second walk. */
export const anyJson = z.custom<Json>();

export const anyObject = z.object({}).catchall(anyJson);

/** An id may arrive as text. */
export const wireId = z.preprocess((id) => idOf(anyJson.parse(id)) ?? id, z.int());

/** Only its id is parsed, since copying each field of each row slows a large read. */
const wireRow = z
  .custom<JsonObject>((row) => isJsonObject(anyJson.parse(row)), 'expected an object')
  .transform((row, { issues }) => {
    const id = idOf(row.id) ?? wireId.safeParse(row.id).data;
    if (id === undefined)
      issues.push({ code: 'custom', input: row.id, path: ['id'], message: 'expected an id' });
    return Object.assign(row, { id: id ?? 0 });
  });

const ENVELOPE_KEYS = ['data', 'rows', 'items', 'result'];

function unwrap(reply: Json): Json {
  if (!isJsonObject(reply)) return reply;
  // A lone record may have a field named `data`. Its id tells it from an envelope.
  const wrapped =
    'id' in reply ? undefined : ENVELOPE_KEYS.map((key) => reply[key]).find(Array.isArray);
  return wrapped ? withoutAccessKeys(wrapped) : [reply];
}

/** Where an array is expected, some builds wrap it, or send a lone record bare. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((reply) => unwrap(anyJson.parse(reply)), z.array(item));
}

export const wireRows = listOf(wireRow);
