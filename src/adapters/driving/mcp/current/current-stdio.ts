import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Readable } from 'node:stream';
import type { McpServerParts } from '../mcp-server.js';
import { LARGEST_MESSAGE } from '../message-limit.js';
import { currentServer } from './current-server.js';

export function serveLines(parts: McpServerParts, lines: Readable): void {
  serveStdio(() => currentServer(parts), {
    legacy: 'reject',
    transport: new StdioServerTransport(lines, process.stdout, { maxBufferSize: LARGEST_MESSAGE }),
  });
}
