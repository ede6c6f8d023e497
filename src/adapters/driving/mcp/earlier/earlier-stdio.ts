import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Readable } from 'node:stream';
import type { McpServerParts } from '../mcp-server.js';
import { LARGEST_MESSAGE } from '../message-limit.js';
import { earlierServer } from './earlier-server.js';

export function serveLines(parts: McpServerParts, lines: Readable): Promise<void> {
  return earlierServer(parts).connect(
    new StdioServerTransport(lines, process.stdout, { maxBufferSize: LARGEST_MESSAGE }),
  );
}
