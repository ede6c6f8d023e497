import type { Tool } from '@modelcontextprotocol/sdk/types.js';

export const FIND_TOOLS: Tool = {
  name: 'suppa_find_tools',
  description:
    'Find a tool that is not listed, with its arguments. With no argument, lists every name.',
  inputSchema: {
    type: 'object',
    properties: {
      query: { type: 'string', description: 'What you want to do, in English or Ukrainian' },
      names: { type: 'string', description: 'Exact tool names, comma-separated' },
    },
  },
  annotations: { readOnlyHint: true },
};

function runner(name: string, description: string, annotations: Tool['annotations']): Tool {
  const properties = {
    tool: { type: 'string' },
    arguments_json: { type: 'string', description: 'Its arguments, as a JSON object' },
  };
  return {
    name,
    description,
    inputSchema: { type: 'object', properties, required: ['tool'] },
    annotations,
  };
}

export const READ = runner('suppa_read', 'Run a tool that only reads, and no other.', {
  readOnlyHint: true,
});

export const WRITE = runner(
  'suppa_write',
  'Run a tool that creates, changes or deletes, or saves a file. Most changes only preview until arguments_json has "confirm": true.',
  { readOnlyHint: false, destructiveHint: true },
);

/** Stands in for `WRITE` where nothing may be written to a tenant. */
export const SAVE = runner(
  'suppa_save',
  'Run a tool that reads the tenant and saves a file, as export_records and download_file do.',
  { readOnlyHint: false, destructiveHint: true },
);
