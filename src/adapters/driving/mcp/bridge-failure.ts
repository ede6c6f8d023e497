import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { hasCode, messageOf, SuppaError } from '../../../domain/base/errors.js';
import { clip } from '../../../domain/base/text/quote.js';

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

  return `${url.host}: ${clip(messageOf(error), 300)}. If this was a write, read before you repeat it.`;
}
