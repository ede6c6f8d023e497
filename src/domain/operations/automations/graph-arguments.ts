import * as z from 'zod';
import { entriesOf } from '../../base/json.js';
import { jsonObject, jsonValue, shortText } from '../../core/call/argument-types.js';

const id = z.union([shortText, z.number().transform(String)]);

/** Takes the vendor's names for keys as well. */
function withKeys(names: Record<string, string>): (given: unknown) => unknown {
  return (given) => {
    const object = jsonObject.safeParse(given).data;
    if (!object) return given;
    const own = (key: string): string => (Object.hasOwn(names, key) ? (names[key] ?? key) : key);
    return Object.fromEntries(
      entriesOf(object).map(([key, value]) => [own(key) in object ? key : own(key), value]),
    );
  };
}

const node = z
  .object({ id, type: shortText.optional(), parameters: jsonObject.default({}) })
  .catchall(jsonValue);

const edge = z
  .object({ source: id, target: id, output: id.optional(), input: z.int().min(0).optional() })
  .catchall(jsonValue);

export type GivenNode = z.output<typeof node>;
export type GivenEdge = z.output<typeof edge>;

export const nodesArgument = z
  .array(z.preprocess(withKeys({ config: 'parameters' }), node))
  .max(500)
  .describe('[{id, type, parameters}]');

export const edgesArgument = z
  .array(
    z.preprocess(
      withKeys({
        from: 'source',
        fromHandle: 'output',
        sourceHandle: 'output',
        to: 'target',
        toIndex: 'input',
      }),
      edge,
    ),
  )
  .max(2000)
  .describe('[{source, target, output?, input?}]');

export const zoneArgument = shortText.optional().describe('Of its schedule, such as Europe/Kyiv');
