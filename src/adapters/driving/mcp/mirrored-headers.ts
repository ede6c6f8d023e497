import * as z from 'zod';
import { VERSION_KEY } from './revision.js';

const currentRequest = z.object({
  method: z.string(),
  params: z.object({
    name: z.string().optional(),
    uri: z.string().optional(),
    taskId: z.string().optional(),
    _meta: z.object({ [VERSION_KEY]: z.string() }),
  }),
});

const asHeader = (text: string): string =>
  /^(?!=\?)[!-~]+$/.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;

/** Over HTTP, a request of 2026-07-28 repeats these parts of its body in headers. */
export function mirroredHeaders(message: unknown): Record<string, string> {
  const request = currentRequest.safeParse(message).data;
  if (!request) return {};
  const { name, uri, taskId, _meta } = request.params;
  const subject = name ?? uri ?? taskId;
  return {
    'MCP-Protocol-Version': asHeader(_meta[VERSION_KEY]),
    'Mcp-Method': asHeader(request.method),
    ...(subject !== undefined && { 'Mcp-Name': asHeader(subject) }),
  };
}
