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
  type CallToolResult,
  type ServerNotification,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { toSuppaError } from '../../../domain/base/errors.js';
import type { Answer } from '../../../domain/core/operation/answer.js';
import type { CallOptions } from '../../../domain/core/operation/open-call.js';
import type { Core } from '../../../domain/core/operation/pipeline.js';
import type { Person } from '../../../domain/ports/person.js';
import { CARD, UI_EXTENSION, withCard } from './card.js';
import { personBehind } from './elicitation.js';
import { instructions } from './instructions.js';
import { promptNamed, PROMPTS } from './prompts.js';
import type { Toolbox } from './toolbox.js';

export interface McpServerParts {
  name: string;
  version: string;
  toolbox: Toolbox;
  /** The page that a host with MCP Apps shows beside some answers. */
  readCard: () => Promise<string>;
  /** Each request stands alone, so what the host supports is not known. */
  isStateless?: boolean;
  notices: string[];
  /** Not called before the first tool call, so that start-up pays for none of the core. It loads once. */
  loadCore: () => Promise<Core>;
  callOptions: CallOptions;
  /** How long a person may take to answer. */
  answerSeconds?: number;
}

function resultOf({ value, notes, images = [] }: Answer): CallToolResult {
  const main = typeof value === 'string' ? value : JSON.stringify(value);
  const texts = [main, ...(notes.length > 0 ? [notes.join('\n')] : [])];
  return {
    content: [
      ...texts.map((text) => ({ type: 'text' as const, text })),
      ...images.map(({ base64: data, mimeType }) => ({ type: 'image' as const, data, mimeType })),
    ],
  };
}

function failureOf(error: unknown): CallToolResult {
  return { isError: true, content: [{ type: 'text', text: JSON.stringify(toSuppaError(error)) }] };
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
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    const options: CallOptions = {
      ...parts.callOptions,
      shell: 'mcp',
      signal: extra.signal,
      person: personFor(extra.requestId),
      onProgress: progressReporter(params._meta?.progressToken, extra.sendNotification),
    };
    try {
      const answer = await toolbox.call(
        params.name,
        params.arguments ?? {},
        async (operation, args) => (await parts.loadCore()).call(operation, args, options),
      );
      return resultOf(answer);
    } catch (error) {
      return failureOf(error);
    }
  });
  return server;
}
