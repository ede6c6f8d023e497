import { stringify } from 'safe-stable-stringify';
import {
  entriesOf,
  isJsonObject,
  mapValues,
  objectOr,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import type { Graph } from '../../ports/automations.js';

/** In a schema file, which people share and commit, `{$secret: true}` stands where a node has a password. */
const SECRET = '$secret';
const NAMES_A_SECRET =
  /(^pass|passw(or)?d|passphrase|secret|token|(access|api|private|secret)[-_]?key|authorization)$/i;

/** A header's value, a password in an address, and the addresses that are keys: Telegram's, Slack's, Discord's. */
const HOLDS_A_SECRET =
  /^(Bearer|Basic) [\w+/=.~-]{16,}$|:\/\/[^/\s:@]*:[^/\s@]+@|[?&][\w-]{0,30}(key|token|secret|passw(or)?d|sig|signature)=[^&\s{]|\/bot\d+:[\w-]|hooks\.slack\.com\/\w|\/api\/webhooks\/\d+\//i;

const isMark = (value: Json): boolean => valueAt(value, SECRET) === true;

function isSecret(holder: JsonObject, key: string, value: Json): boolean {
  // A header is often a pair of name and value.
  const name = key === 'value' ? (textAt(holder, 'name') ?? textAt(holder, 'key') ?? '') : key;
  const isTyped = typeof value === 'string' && value !== '' && !value.includes('={{');
  if (typeof value === 'string' && HOLDS_A_SECRET.test(value)) return true;
  return (isTyped || typeof value === 'number') && NAMES_A_SECRET.test(name);
}

function marked(value: Json): Json {
  if (Array.isArray(value)) return value.map(marked);
  if (!isJsonObject(value)) return value;
  return mapValues(value, (one, key) =>
    isSecret(value, key, one) ? { [SECRET]: true } : marked(one),
  );
}

/** An item of a list may have moved, so it takes a secret only from one that is otherwise the same. */
function counterpart(items: Json[], at: number, known: Json | undefined): Json | undefined {
  const outline = (item: Json | undefined): string | undefined => stringify(marked(item ?? null));
  const isAlike = (item: Json): boolean => outline(item) === outline(items[at]);
  const theirs = Array.isArray(known) ? known.filter(isAlike) : [];
  return theirs.length === items.filter(isAlike).length
    ? theirs[items.slice(0, at).filter(isAlike).length]
    : undefined;
}

function filled(value: Json, known: Json | undefined): Json {
  if (isMark(value)) return typeof known === 'string' || typeof known === 'number' ? known : value;
  if (markPaths(value, '').length === 0) return value;
  if (Array.isArray(value))
    return value.map((one, at) => filled(one, counterpart(value, at, known)));
  return isJsonObject(value)
    ? mapValues(value, (one, key) => filled(one, objectOr(known)[key]))
    : value;
}

function markPaths(value: Json, path: string): string[] {
  if (isMark(value)) return [path];
  if (Array.isArray(value)) return value.flatMap((one) => markPaths(one, path));
  return entriesOf(objectOr(value)).flatMap(([key, one]) => markPaths(one, `${path}.${key}`));
}

export const withoutSecrets = (graph: Graph): Graph => ({
  ...graph,
  nodes: graph.nodes.map((node) => ({ ...node, parameters: objectOr(marked(node.parameters)) })),
});

/** Each mark takes what the same node of `known` has in its place. */
export const withSecretsOf = (graph: Graph, known: Graph | undefined): Graph => ({
  ...graph,
  nodes: graph.nodes.map((node) => {
    const same = known?.nodes.find(({ id, type }) => id === node.id && type === node.type);
    return { ...node, parameters: objectOr(filled(node.parameters, same?.parameters)) };
  }),
});

export const missingSecrets = ({ nodes }: Graph): string[] =>
  nodes.flatMap(({ id, parameters }) => markPaths(parameters, id));
