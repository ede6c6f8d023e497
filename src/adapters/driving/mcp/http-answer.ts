import type { HttpBindings } from '@hono/node-server';
import type { McpServerParts } from './mcp-server.js';
import { eraOf } from './revision.js';

const BINDINGS = {
  earlier: () => import('./earlier/earlier-http.js'),
  current: () => import('./current/current-http.js'),
};

/** A server for this one request, so that nothing of one caller's can reach another. */
export async function answerOverHttp(
  request: Request,
  parsedBody: unknown,
  { outgoing }: HttpBindings,
  parts: McpServerParts,
): Promise<Response> {
  const era = eraOf(parsedBody, request.headers.get('mcp-protocol-version'));
  const { exchangeFor } = await BINDINGS[era]();
  // The caller may have gone while that loaded.
  if (outgoing.destroyed) return new Response(null, { status: 499 });
  const exchange = exchangeFor(request, parsedBody, parts);
  // From revision 2026-07-28 on, closing also cancels the call of a caller who has gone.
  outgoing.once('close', () => void exchange.close());
  return exchange.answer();
}
