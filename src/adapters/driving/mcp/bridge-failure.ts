import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import * as z from 'zod';
import { hasCode, messageOf, SuppaError } from '../../../domain/base/errors.js';
import { clip } from '../../../domain/base/text/quote.js';

const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
const fetchFailure = z.object({
  cause: z.object({ message: z.string(), code: z.string().default('') }),
});

function whyTurnedAway(url: URL, error: StreamableHTTPError): string {
  const why = error.code === 404 ? "A server's URL ends in /mcp." : clip(error.message, 300);
  return `${url.host} answered ${error.code}, and ran nothing. ${why}`;
}

/** What a host is told of a request that got no answer, above all whether it may have run. */
export function whyNotPassed(url: URL, error: unknown): string {
  if (hasCode(error, 'not_signed_in', 'unauthorized')) return `${error.message} Run suppa login.`;
  if (error instanceof SuppaError) return `${error.message} ${error.next}`;
  if (error instanceof StreamableHTTPError && String(error.code).startsWith('4'))
    return whyTurnedAway(url, error);
  const cause = fetchFailure.safeParse(error).data?.cause;
  if (cause && NEVER_CONNECTED.includes(cause.code))
    return `${url.host} cannot be reached (${cause.code}), so nothing was sent. Check the URL, and that the server runs.`;
  return `${url.host}: ${clip(messageOf(cause ?? error), 300)}. If this was a write, read before you repeat it.`;
}
