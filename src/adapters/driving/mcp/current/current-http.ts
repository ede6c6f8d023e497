import { createMcpHandler } from '@modelcontextprotocol/server';
import type { HttpExchange, McpServerParts } from '../mcp-server.js';
import { currentServer } from './current-server.js';

export function exchangeFor(
  request: Request,
  parsedBody: unknown,
  parts: McpServerParts,
): HttpExchange {
  const handler = createMcpHandler(() => currentServer(parts), { legacy: 'reject' });
  return { answer: () => handler.fetch(request, { parsedBody }), close: handler.close };
}
