import * as z from 'zod';
import { hasCode } from '../../../domain/base/errors.js';
import { entriesOf, isJsonObject, textAt, valueAt } from '../../../domain/base/json.js';
import type { NodeType } from '../../../domain/ports/automations.js';
import { anyJson, listOf } from './replies.js';
import type { Channel } from './tenant-client.js';

const entry = z.object({ type: z.string() }).catchall(anyJson);

/** An entry with no parameters is abstract, and no graph can use it. */
function toNodeTypes({ type, parameters, ...rest }: z.output<typeof entry>): NodeType[] {
  if (!isJsonObject(parameters)) return [];
  const required = entriesOf(parameters).filter(([, one]) => valueAt(one, 'required') === true);
  return [
    {
      type,
      label: textAt(rest.label),
      description: textAt(rest.description),
      trigger: /trigger/i.test(`${type} ${textAt(rest.category) ?? ''}`),
      required: required.map(([name]) => name),
      parameters,
      credentials: rest.credentials ?? undefined,
    },
  ];
}

/** Older tenants answer 404. */
export async function readNodeCatalogue({ send }: Channel): Promise<NodeType[] | undefined> {
  try {
    return (await send({ route: 'automationNodes', reply: listOf(entry) })).flatMap(toNodeTypes);
  } catch (error) {
    if (hasCode(error, 'bad_reply')) return undefined;
    throw error;
  }
}
