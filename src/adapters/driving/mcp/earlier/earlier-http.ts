import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import * as z from 'zod';
import { abilitiesOf } from '../abilities.js';
import type { HttpExchange, McpServerParts } from '../mcp-server.js';
import { RunningCalls } from '../running-calls.js';
import { earlierServer } from './earlier-server.js';
import { Relay } from './relay.js';
import { abilitiesIn, sessionIdFor } from './session-id.js';

const SESSION_HEADER = 'mcp-session-id';

const toolCall = z.object({ method: z.literal('tools/call') });
const wantsProgress = z.object({
  params: z.object({ _meta: z.object({ progressToken: z.string().or(z.number()) }) }),
});

const cancellation = z.object({
  method: z.literal('notifications/cancelled'),
  params: z.object({ requestId: z.string().or(z.number()) }),
});

/** Nothing is known of a host without a session id. One that has no cards ignores them. */
const UNKNOWN_HOST = { showsCards: true, asks: false };

export function exchangeFor(
  request: Request,
  parsedBody: unknown,
  parts: McpServerParts,
): HttpExchange {
  const { caller, answerSeconds } = parts;
  const session = request.headers.get(SESSION_HEADER) ?? '';
  const relay = caller?.shared && new Relay(caller.shared, caller.id, session, answerSeconds);
  const calls = new RunningCalls(caller?.id ?? '', session, caller?.shared);
  const dropped = new AbortController();
  const abilities = abilitiesIn(session) ?? UNKNOWN_HOST;
  const mayAsk = relay && abilities.asks && toolCall.safeParse(parsedBody).success;
  const transport = new WebStandardStreamableHTTPServerTransport({
    enableJsonResponse: !mayAsk && !wantsProgress.safeParse(parsedBody).success,
  });
  // Several windows of one host share a sign-in, and each has a session of its own.
  const connection = [parts.callOptions.connection, session].join(' ');
  const server = earlierServer(
    { ...parts, callOptions: { ...parts.callOptions, connection } },
    {
      showsCards: () => abilities.showsCards,
      elicitFor: (call) => (mayAsk ? relay.elicit(transport, call, dropped.signal) : undefined),
      calls,
    },
  );

  async function answer(): Promise<Response> {
    await server.connect(transport);
    const response = await transport.handleRequest(request, { parsedBody });
    if (!response.ok) return response;
    const cancelled = cancellation.safeParse(parsedBody).data?.params.requestId;
    await (cancelled === undefined ? relay?.pass(parsedBody) : calls.cancel(cancelled));
    const declared = server.getClientCapabilities();
    if (declared) response.headers.set(SESSION_HEADER, sessionIdFor(abilitiesOf(declared)));
    return response;
  }
  return { answer, close: () => (dropped.abort(), server.close()) };
}
