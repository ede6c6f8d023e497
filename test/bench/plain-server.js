// A baseline: the same tools on the SDK's usual server, loaded the usual way.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createSuppa } from 'suppa-mcp-2';
import * as z from 'zod';
import { toolListing } from '../../bin/lib/start.js';

const suppa = createSuppa();
const server = new McpServer({ name: 'plain', version: '1' });
for (const { tool } of toolListing()) {
  const { name, description, annotations } = tool;
  server.registerTool(
    name,
    { description, annotations, inputSchema: z.fromJSONSchema(tool.inputSchema) },
    async (args) => {
      const { value } = await suppa.call(name.replace('suppa_', ''), args);
      return { content: [{ type: 'text', text: JSON.stringify(value) }] };
    },
  );
}
await server.connect(new StdioServerTransport());
