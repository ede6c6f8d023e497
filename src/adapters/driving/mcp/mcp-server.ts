import { Server, type ServerOptions } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type ServerNotification,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { CallOptions } from '../../../domain/core/operation/open-call.js';
import type { Person } from '../../../domain/ports/person.js';
import { callTool, type ToolParts } from './call-tool.js';
import { CARD, UI_EXTENSION, withCard } from './card.js';
import { personBehind } from './elicitation.js';
import { instructions } from './instructions.js';
import { promptNamed, PROMPTS } from './prompts.js';
import { SharedValues } from '../../../domain/ports/team-store.js';

export interface McpServerParts extends ToolParts {
  name: string;
  version: string;
  /** The page that a host with MCP Apps shows beside some answers. */
  readCard: () => Promise<string>;
  /** Each request stands alone, so what the host supports is not known. */
  isStateless?: boolean;
  notices: string[];
  callOptions: CallOptions;
  /** How long a person may take to answer. */
  answerSeconds?: number;
  /** Who sent this request, over HTTP. */
  caller?: {
    id: string;
    /** Signs what a client is to hand back. Replicas that share it accept each other's. */
    secret: string;
    /** What all replicas see, on a server with sign-in. */
    shared?: SharedValues | undefined;
  };
}

function progressReporter(
  progressToken: string | number | undefined,
  notify: (notification: ServerNotification) => Promise<void>,
): CallOptions['onProgress'] {
  if (progressToken === undefined) return undefined;
  return ({ done: progress, total, message }) => {
    const params = { progressToken, progress, total, message };
    // Progress that cannot be delivered is no reason to fail the work.
    notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}

/** The one reply that it would check, a person's, is checked where it is read. */
const UNCHECKED: ServerOptions['jsonSchemaValidator'] = {
  getValidator: () => (input) => ({
    valid: true,
    data: z.custom<never>().parse(input),
    errorMessage: undefined,
  }),
};

/* eslint-disable @typescript-eslint/no-deprecated --
   The SDK keeps its low-level Server for cases like this one: McpServer would build every tool's
   schema at start-up, and refuse the loosely typed arguments that real hosts send. */
export function createMcpServer(parts: McpServerParts): Server {
  const { name, version, toolbox } = parts;
  const server = new Server(
    { name, version },
    {
      capabilities: { tools: {}, prompts: {}, resources: {} },
      instructions: instructions(parts.notices, toolbox.withheld),
      jsonSchemaValidator: UNCHECKED,
    },
  );

  const showsCards = (): boolean =>
    parts.isStateless === true ||
    UI_EXTENSION in (server.getClientCapabilities()?.extensions ?? {});

  function personFor(relatedRequestId: string | number): Person | undefined {
    if (!server.getClientCapabilities()?.elicitation?.form) return undefined;
    const timeout = parts.answerSeconds && parts.answerSeconds * 1000;
    return personBehind((form, signal) =>
      server.elicitInput(form, { signal, timeout, relatedRequestId }),
    );
  }

  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: PROMPTS }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) =>
    promptNamed(params.name, params.arguments),
  );
  server.setRequestHandler(ListResourcesRequestSchema, () => ({
    resources: showsCards() ? [CARD] : [],
  }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    if (uri !== CARD.uri) throw new McpError(ErrorCode.InvalidParams, 'There is no such resource.');
    return { contents: [{ uri, mimeType: CARD.mimeType, text: await parts.readCard() }] };
  });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: toolbox.listed.map(showsCards() ? withCard : ({ tool }) => tool),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
    const options: CallOptions = {
      ...parts.callOptions,
      shell: 'mcp',
      signal: extra.signal,
      person: personFor(extra.requestId),
      onProgress: progressReporter(params._meta?.progressToken, extra.sendNotification),
    };
    return callTool(parts, params, options, showsCards());
  });
  return server;
}
