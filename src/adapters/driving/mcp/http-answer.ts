import type { HttpBindings } from '@hono/node-server';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import * as z from 'zod';
import { createMcpServer, type McpServerParts } from './mcp-server.js';

const wantsProgress = z.object({
  params: z.object({ _meta: z.object({ progressToken: z.string().or(z.number()) }) }),
});

/** A server for this one request, so that nothing of one caller's can reach another. */
export async function answerOverHttp(
  request: Request,
  parsedBody: unknown,
  { outgoing }: HttpBindings,
  parts: McpServerParts,
): Promise<Response> {
  const server = createMcpServer({ ...parts, isStateless: true });
  const transport = new WebStandardStreamableHTTPServerTransport({
    enableJsonResponse: !wantsProgress.safeParse(parsedBody).success,
  });
  // Closing also cancels the call of a caller who has gone.
  outgoing.once('close', () => void server.close());
  await server.connect(transport);
  return transport.handleRequest(request, { parsedBody });
}
