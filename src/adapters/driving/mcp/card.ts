import type { Resource, Tool } from '@modelcontextprotocol/sdk/types.js';
import type { ListedTool } from './listed-tool.js';

export const UI_EXTENSION = 'io.modelcontextprotocol/ui';

export const CARD: Resource = {
  uri: 'ui://suppa/card.html',
  name: 'Task list and change preview',
  mimeType: 'text/html;profile=mcp-app',
};

/** For a host that supports MCP Apps. The text of an answer is the same without it. */
export function withCard({ tool, card }: Pick<ListedTool, 'tool' | 'card'>): Tool {
  const hasCard = card !== undefined || 'preview_id' in (tool.inputSchema.properties ?? {});
  return hasCard
    ? { ...tool, _meta: { ui: { resourceUri: CARD.uri, visibility: ['model'] } } }
    : tool;
}
