import { unescape } from 'node:querystring';
import * as z from 'zod';
import { CARD } from './card.js';
import type { McpServerParts } from './mcp-server.js';
import { INVALID_PARAMS, RequestError } from './request-error.js';
import { tenantReader, type Read } from './tenant-reader.js';

type Template = { uriTemplate: string; name: string; description: string; mimeType: string };
type Content = { uri: string; mimeType: string | undefined; text: string };

interface Kind extends Template {
  /** The template is offered where this is. */
  operation: string;
  /** What the variable may hold. Its group is what `read` gets. */
  variable: RegExp;
  read: (read: Read, key: string) => Promise<{ text: string; notes: string[] }>;
}

export const TASKS = 'suppa://tasks/{id}';
export const PAGES = 'suppa://pages/{id}';
export const SCHEMAS = 'suppa://schemas/{entity}';

/** Completion puts the title after an id, for a person to choose by. */
export const ID_AND_TITLE = /^(\d{1,15})(?:-[^/]*)?$/;

const fetched = z.object({ title: z.string(), text: z.string() });

const markdownOf = (
  entity: string,
): Pick<Kind, 'mimeType' | 'operation' | 'variable' | 'read'> => ({
  mimeType: 'text/markdown',
  operation: 'fetch',
  variable: ID_AND_TITLE,
  async read(read, id) {
    const { value, notes } = await read('fetch', { id: `${entity}:${id}` });
    const { title, text } = fetched.parse(value);
    return { text: `# ${title.replace(/\s+/g, ' ')}\n\n${text}`, notes };
  },
});

const KINDS: Kind[] = [
  {
    uriTemplate: TASKS,
    name: 'task',
    description: 'A task with its latest comments',
    ...markdownOf('Tasks'),
  },
  { uriTemplate: PAGES, name: 'page', description: 'A page of a doc', ...markdownOf('Pages') },
  {
    uriTemplate: SCHEMAS,
    name: 'schema',
    description: "An entity's fields, relations and enum values",
    mimeType: 'application/json',
    operation: 'describe_entity',
    variable: /^([^/]+)$/,
    async read(read, entity_name) {
      const { value, notes } = await read('describe_entity', { entity_name });
      return { text: JSON.stringify(value), notes };
    },
  },
];

export const templatesOf = ({ toolbox }: McpServerParts): Template[] =>
  KINDS.filter(({ operation }) => toolbox.offered(operation)).map(
    ({ operation, variable, read, ...template }) => template,
  );

function keyIn(uri: string, { uriTemplate, variable }: Kind): string | undefined {
  const start = uriTemplate.slice(0, uriTemplate.indexOf('{'));
  return uri.startsWith(start) ? variable.exec(unescape(uri.slice(start.length)))?.[1] : undefined;
}

/** Notes, which may say that something was left out, are a second item. */
export async function readResource(
  parts: McpServerParts,
  uri: string,
  signal: AbortSignal,
): Promise<{ contents: Content[] }> {
  if (uri === CARD.uri)
    return { contents: [{ uri, mimeType: CARD.mimeType, text: await parts.readCard() }] };
  for (const kind of KINDS) {
    const key = keyIn(uri, kind);
    if (key === undefined) continue;
    const { text, notes } = await kind.read(tenantReader(parts, signal, { uri }), key);
    const remarks =
      notes.length > 0 ? [{ uri, mimeType: 'text/plain', text: notes.join('\n') }] : [];
    return { contents: [{ uri, mimeType: kind.mimeType, text }, ...remarks] };
  }
  throw new RequestError(INVALID_PARAMS, 'There is no such resource.', { uri });
}
