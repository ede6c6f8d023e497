import { SuppaError } from '../../../domain/base/errors.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
import { failureOfNetwork } from './failures.js';
import { IdleTimeout } from './idle-timeout.js';
import type { HttpReply, Transport } from './transport.js';

/** Longer than a tenant gets, since a team's server says nothing until a whole call has run. */
const SILENT_SECONDS = 300;
const WITHOUT_BODY = [204, 205, 304];

async function* watched(body: Bytes, timeout: IdleTimeout): Bytes {
  try {
    yield* timeout.renewedBy(body);
  } finally {
    timeout.end();
  }
}

function responseOf({ status, headers, text, stream }: HttpReply, timeout: IdleTimeout): Response {
  const pairs = Object.entries(headers).map(([name, value]) => [name, String(value)]);
  const init = { status, headers: pairs };
  const hasBody = !WITHOUT_BODY.includes(status);
  if (stream && hasBody) return new Response(watched(stream, timeout), init);
  timeout.end();
  stream?.resume();
  return new Response(hasBody ? text : null, init);
}

function failureOf(url: URL, cause: unknown, timeout: IdleTimeout): unknown {
  if (timeout.signal.aborted) return new Error(`no answer in ${SILENT_SECONDS} seconds`);
  const { error, maybeApplied } = failureOfNetwork({ url }, cause, "the server's URL");
  if (maybeApplied) return cause;
  return new SuppaError(error.code, `${error.message} So nothing was sent.`, error.next);
}

/**
 * A `fetch` for libraries that want one, with the proxy rules of a request to a tenant. It follows
 * no redirect, and fails with a SuppaError only if nothing was sent.
 */
export const fetchThrough =
  (transport: Transport) =>
  async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const request = new Request(url, { ...init, signal: null });
    const body = request.body ? await request.text() : undefined;
    const timeout = new IdleTimeout(SILENT_SECONDS, init?.signal ?? undefined);
    try {
      const reply = await transport.exchange({
        method: request.method,
        url: new URL(url),
        headers: Object.fromEntries(request.headers),
        body,
        streams: true,
        signal: timeout.signal,
      });
      return responseOf(reply, timeout);
    } catch (cause) {
      timeout.end();
      throw failureOf(new URL(url), cause, timeout);
    }
  };
