import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  type CallToolResult,
  type ServerNotification,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { toSuppaError } from '../../../domain/errors.js';
import type { Answer } from '../../../domain/operation/answer.js';
import type { CallOptions } from '../../../domain/operation/open-call.js';
import type { Core } from '../../../domain/operation/pipeline.js';
import type { Person } from '../../../domain/ports/person.js';
import { personBehind } from './elicitation.js';
import { instructions } from './instructions.js';
import { TOOL_PREFIX } from './listed-tool.js';
import { promptNamed, PROMPTS } from './prompts.js';

export interface McpServerParts {
  name: string;
  version: string;
  tools: Tool[];
  notices: string[];
  /** Not called before the first tool call, so that start-up pays for none of the core. */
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

/* eslint-disable @typescript-eslint/no-deprecated --
   The SDK keeps its low-level Server for cases like this one: McpServer would build every tool's
   schema at start-up, and refuse the loosely typed arguments that real hosts send. */
export function createMcpServer(parts: McpServerParts): Server {
  const { name, version, tools } = parts;
  const server = new Server(
    { name, version },
    { capabilities: { tools: {}, prompts: {} }, instructions: instructions(parts.notices) },
  );
  let core: Promise<Core> | undefined;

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
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    try {
      const operation = params.name.replace(new RegExp(`^${TOOL_PREFIX}`), '');
      const answer = await (
        await (core ??= parts.loadCore())
      ).call(operation, params.arguments ?? {}, {
        ...parts.callOptions,
        shell: 'mcp',
        signal: extra.signal,
        person: personFor(extra.requestId),
        onProgress: progressReporter(params._meta?.progressToken, extra.sendNotification),
      });
      return resultOf(answer);
    } catch (error) {
      return failureOf(error);
    }
  });
  return server;
}
