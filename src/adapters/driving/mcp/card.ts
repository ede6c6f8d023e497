import type { Resource, Tool } from '@modelcontextprotocol/sdk/types.js';

export const UI_EXTENSION = 'io.modelcontextprotocol/ui';

export const CARD: Resource = {
  uri: 'ui://suppa/card.html',
  name: 'Task list and change preview',
  mimeType: 'text/html;profile=mcp-app',
};

const TASK_LISTS = ['suppa_search_tasks', 'suppa_my_work'];

/** For a host that supports MCP Apps. The text of an answer is the same without it. */
export function withCard(tool: Tool): Tool {
  const hasCard =
    TASK_LISTS.includes(tool.name) || 'preview_id' in (tool.inputSchema.properties ?? {});
  return hasCard
    ? { ...tool, _meta: { ui: { resourceUri: CARD.uri, visibility: ['model'] } } }
    : tool;
}
