import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  CompleteRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../../../domain/base/errors.js';
import { abilitiesOf } from '../abilities.js';
import { hostFailure, personBehind, silenceFor, type Elicit } from '../elicitation.js';
import {
  answerCall,
  resourcesOf,
  serverOptions,
  toolsOf,
  type McpServerParts,
} from '../mcp-server.js';
import { promptNamed, PROMPTS } from '../prompts.js';
import type { RunningCalls } from '../running-calls.js';

/** The host at the other end. */
interface Host {
  showsCards: () => boolean;
  /** Nothing, if it cannot ask its user. */
  elicitFor: (call: RequestId) => Elicit | undefined;
  /** Over HTTP, where the SDK's signal tells only of a dropped connection. */
  calls?: RunningCalls;
}

const TIMED_OUT: number = ErrorCode.RequestTimeout;

/* eslint-disable @typescript-eslint/no-deprecated --
   The SDK keeps its low-level Server for cases like this one: McpServer would build every tool's
   schema at start-up, and refuse the loosely typed arguments that real hosts send. */
function connectedHost(server: Server, seconds: number): Host {
  const elicit =
    (relatedRequestId: RequestId): Elicit =>
    (form, { signal }) =>
      server
        .elicitInput(form, { signal, timeout: seconds * 1000, relatedRequestId })
        .catch((error: unknown) => {
          const isSilent = error instanceof McpError && error.code === TIMED_OUT;
          throw isSilent ? silenceFor(seconds) : hostFailure(messageOf(error));
        });
  return {
    showsCards: () => abilitiesOf(server.getClientCapabilities()).showsCards,
    elicitFor: (call) =>
      abilitiesOf(server.getClientCapabilities()).asks ? elicit(call) : undefined,
  };
}

/** Serves the revisions up to 2025-11-25. `remote` is a host whose `initialize` it has not seen. */
export function earlierServer(parts: McpServerParts, remote?: Host): Server {
  const server = new Server({ name: parts.name, version: parts.version }, serverOptions(parts));
  const { showsCards, elicitFor, calls } = remote ?? connectedHost(server, parts.answerSeconds);

  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: PROMPTS }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) =>
    promptNamed(parts.toolbox.unlisted, params),
  );
  server.setRequestHandler(ListResourcesRequestSchema, () => ({
    resources: resourcesOf(showsCards()),
  }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, async () => ({
    resourceTemplates: (await import('../resources.js')).templatesOf(parts),
  }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params }, { signal }) =>
    (await import('../resources.js')).readResource(parts, params.uri, signal),
  );
  server.setRequestHandler(CompleteRequestSchema, async ({ params }, { signal }) =>
    (await import('../completion.js')).complete(parts, params, signal),
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: toolsOf(parts, showsCards()),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
    const elicit = elicitFor(extra.requestId);
    const answer = async (signal: AbortSignal): Promise<CallToolResult> =>
      (
        await answerCall(parts, params, {
          showsCards: showsCards(),
          signal,
          callerGone: extra.signal,
          person: elicit && personBehind(elicit),
          notify: extra.sendNotification,
        })
      ).result;
    return calls ? calls.run(extra.requestId, answer) : answer(extra.signal);
  });
  return server;
}
