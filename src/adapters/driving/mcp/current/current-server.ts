import type { JobTasks } from './job-tasks.js';
import {
  CLIENT_CAPABILITIES_META_KEY,
  MissingRequiredClientCapabilityError,
  Server,
  type ListToolsResult,
  type ServerContext,
  type ServerOptions,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import { abilitiesOf, type Abilities } from '../abilities.js';
import { failureOf } from '../call-tool.js';
import { resourcesOf, serverOptions, toolsOf, type McpServerParts } from '../mcp-server.js';
import { promptNamed, PROMPTS } from '../prompts.js';

/** Lists change only with a restart, which a host should notice soon. */
const ttlMs = 300_000;

/** A caller's grant and their host's abilities shape all but the prompts. */
const CACHE_HINTS: ServerOptions['cacheHints'] = {
  'server/discover': { ttlMs, cacheScope: 'private' },
  'tools/list': { ttlMs, cacheScope: 'private' },
  'resources/list': { ttlMs, cacheScope: 'private' },
  'resources/templates/list': { ttlMs, cacheScope: 'private' },
  'resources/read': { ttlMs: 0, cacheScope: 'private' },
  'prompts/list': { ttlMs, cacheScope: 'public' },
};

const envelopeShape = z.object({
  [CLIENT_CAPABILITIES_META_KEY]: z.object({
    extensions: z.looseObject({}).optional(),
    elicitation: z.looseObject({}).optional(),
  }),
});

const TASKS = 'io.modelcontextprotocol/tasks';

function abilitiesAt({ mcpReq }: ServerContext): Abilities & { hasTasks: boolean } {
  const declared = envelopeShape.safeParse(mcpReq.envelope).data?.[CLIENT_CAPABILITIES_META_KEY];
  return { ...abilitiesOf(declared), hasTasks: TASKS in (declared?.extensions ?? {}) };
}

/* eslint-disable @typescript-eslint/no-deprecated -- The low-level Server, as in earlier-server.ts. */
/** The SDK's own Tasks extension fits only its McpServer. */
function serveTasks(server: Server, parts: McpServerParts): void {
  const extensions = { [TASKS]: {} };
  const named = { params: z.object({ taskId: z.string().min(1).max(100) }) };
  async function tasksFor(context: ServerContext): Promise<JobTasks> {
    if (abilitiesAt(context).hasTasks) return new (await import('./job-tasks.js')).JobTasks(parts);
    throw new MissingRequiredClientCapabilityError({ requiredCapabilities: { extensions } });
  }
  server.registerCapabilities({ extensions });
  server.setRequestHandler('tasks/get', named, async ({ taskId }, context) =>
    (await tasksFor(context)).get(taskId),
  );
  server.setRequestHandler('tasks/update', named, async ({ taskId }, context) => {
    await (await tasksFor(context)).update(taskId, context.mcpReq.inputResponses ?? {});
    return {};
  });
  server.setRequestHandler('tasks/cancel', named, async ({ taskId }, context) => {
    await (await tasksFor(context)).cancel(taskId);
    return {};
  });
}

/** Serves 2026-07-28, where each request says what its host can do. */
export function currentServer(parts: McpServerParts): Server {
  const server = new Server(
    { name: parts.name, version: parts.version },
    { ...serverOptions(parts), cacheHints: CACHE_HINTS },
  );
  server.setRequestHandler('prompts/list', () => ({ prompts: PROMPTS }));
  server.setRequestHandler('prompts/get', ({ params }) =>
    promptNamed(parts.toolbox.unlisted, params),
  );
  server.setRequestHandler('resources/list', (_request, context) => ({
    resources: resourcesOf(abilitiesAt(context).showsCards),
  }));
  server.setRequestHandler('resources/templates/list', async () => ({
    resourceTemplates: (await import('../resources.js')).templatesOf(parts),
  }));
  server.setRequestHandler('resources/read', async ({ params }, { mcpReq }) =>
    (await import('../resources.js')).readResource(parts, params.uri, mcpReq.signal),
  );
  server.setRequestHandler('completion/complete', async ({ params }, { mcpReq }) =>
    (await import('../completion.js')).complete(parts, params, mcpReq.signal),
  );
  server.setRequestHandler('tools/list', (_request, context) => ({
    // The two SDKs type the same JSON Schema differently.
    tools: z
      .custom<ListToolsResult['tools']>()
      .parse(toolsOf(parts, abilitiesAt(context).showsCards)),
  }));
  server.setRequestHandler('tools/call', async ({ params }, context) =>
    (await import('./call-or-ask.js'))
      .callOrAsk(parts, params, context, abilitiesAt(context))
      .catch(failureOf),
  );
  serveTasks(server, parts);
  return server;
}
