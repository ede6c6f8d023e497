import * as z from 'zod';
import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import { clip } from '../../../domain/base/text/quote.js';
import { ProxyFailure, ReplyTooLarge } from './network-errors.js';
import { howToOverride, type Route, type RouteName, type Wire } from './routes.js';
import { MAX_REPLY_BYTES, type HttpReply } from './transport.js';

/** Why one attempt failed, and what that allows. */
export interface FailedAttempt {
  error: SuppaError;
  /** Another attempt may go better. */
  passing?: boolean;
  /** The tenant may have carried the request out. */
  maybeApplied?: boolean;
  /** Requests side by side may have caused it. */
  isCrowded?: boolean;
  /** How long the tenant asked us to wait. */
  waitMs?: number | undefined;
}

export interface Attempted {
  name: RouteName;
  route: Route;
  url: URL;
  wire: Wire;
}

const errorBody = z.object({ message: z.union([z.string(), z.array(z.string())]) });
const withCode = z.object({ code: z.string() });

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH)$/;
const TLS_FAILURE = /CERT|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER|^EPROTO$|WRONG_VERSION|HANDSHAKE/;
const ABORTED_TRANSACTION = /25P02|current transaction is aborted/;
const CHECK_URL =
  'Check that the address (SUPPA_BASE_URL, or see list_tenants) is that of a Suppa 2.0 tenant.';

export const isPage = (text: string): boolean => text.trimStart().startsWith('<');

function tenantWords(text: string): string {
  if (isPage(text)) return 'an HTML page';
  try {
    return clip([errorBody.parse(JSON.parse(text)).message].flat().join('; '), 400);
  } catch {
    return clip(text.trim(), 400) || 'no explanation';
  }
}

function retryAfterMs(header: string | undefined, now: Date): number | undefined {
  if (header === undefined) return undefined;
  const wait = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now.getTime();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

function notFound({ name, route, wire }: Attempted, told: string, text: string): SuppaError {
  if (route.evidence !== 'documented') {
    return new SuppaError(
      'unconfirmed',
      `${told} This route is ${route.evidence}, not documented, and unconfirmed on this tenant.`,
      howToOverride(wire, `routes.${name}`),
    );
  }
  return route.path.includes('{entity}') && !isPage(text)
    ? new SuppaError('unknown_entity', told, 'Find the entity with list_entities.')
    : new SuppaError('bad_reply', told, CHECK_URL);
}

function refusal(
  attempted: Attempted,
  { status, headers, text }: HttpReply,
  told: string,
): SuppaError {
  if (status < 400) {
    const target = clip(headers.location?.split('?')[0] ?? 'nowhere', 200);
    const message = `${attempted.url.host} redirects to ${target}, and a token never follows a redirect.`;
    return new SuppaError('bad_reply', message, CHECK_URL);
  }
  // The platform refuses in JSON. Taking a firewall's refusal for its own would end a good sign-in.
  const isForeign =
    attempted.name === 'refresh'
      ? (/^\s*[^\s{]/.test(text) && status !== 404) || (text.trim() === '' && status === 403)
      : isPage(text) && [401, 403].includes(status);
  if (isForeign)
    return new SuppaError(
      'unreachable',
      told,
      'A firewall or a proxy answered in place of Suppa. Call again later, or ask whoever runs the network.',
    );
  if (status === 401) {
    return new SuppaError(
      'unauthorized',
      told,
      'The token is expired or wrong. Call login, or renew SUPPA_API_KEY if it comes from there.',
    );
  }
  if (status === 403) {
    const next =
      'Ask an administrator for access. An integrator key cannot use tasks, projects or workflows.';
    return new SuppaError('forbidden', told, next);
  }
  if (status === 404) return notFound(attempted, told, text);
  if (status === 413)
    return new SuppaError(
      'tenant_refused',
      told,
      'The request is larger than this tenant takes. Send fewer rows or shorter text at once.',
    );
  if (status === 409) return new SuppaError('conflict', told, 'Read the record again, and retry.');
  const code = /Field ".*" not found/.test(told) ? 'unknown_field' : 'tenant_refused';
  return new SuppaError(code, told, 'Check the fields and values against describe_entity.');
}

/** For a reply whose status is not 2xx. */
export function failureOfReply(attempted: Attempted, reply: HttpReply, now: Date): FailedAttempt {
  const { status, text } = reply;
  const told = `${attempted.url.host} answered ${status} to ${attempted.url.pathname}: ${tenantWords(text).replace(/\.$/, '')}.`;
  const waitMs = retryAfterMs(reply.headers['retry-after'], now);
  if (status === 429) {
    const next = `Wait${waitMs ? ` ${Math.ceil(waitMs / 1000)} seconds` : ''}, then call again.`;
    return {
      error: new SuppaError('rate_limited', told, next),
      passing: true,
      isCrowded: true,
      waitMs,
    };
  }
  const isAborted = status === 400 && ABORTED_TRANSACTION.test(text);
  if (status >= 500 || status === 408 || isAborted) {
    const error = new SuppaError('tenant_error', told, 'Try again in a moment.');
    return { error, passing: true, maybeApplied: !isAborted, isCrowded: isAborted, waitMs };
  }
  // A server may carry a request out and then redirect.
  return { error: refusal(attempted, reply, told), maybeApplied: status <= 303 };
}

export function failureOfNetwork(
  { url }: Pick<Attempted, 'url'>,
  cause: unknown,
  address = 'the address (SUPPA_BASE_URL)',
): FailedAttempt {
  if (cause instanceof ReplyTooLarge) {
    const message = `The reply is larger than the limit of ${MAX_REPLY_BYTES / 2 ** 20} MB.`;
    const error = new SuppaError('bad_reply', message, 'Ask for fewer rows or fewer fields.');
    return { error, maybeApplied: true };
  }
  if (cause instanceof ProxyFailure) {
    const next = 'Check HTTPS_PROXY, with its user and password, or list the host in NO_PROXY.';
    const error = new SuppaError(
      'unreachable',
      `${url.host} cannot be reached: ${cause.message}`,
      next,
    );
    return { error, passing: cause.passing };
  }
  const code = withCode.safeParse(cause).data?.code ?? '';
  const detail = [code, messageOf(cause)].filter(Boolean).join(': ');
  if (TLS_FAILURE.test(code)) {
    const next =
      "Behind a proxy that inspects traffic, set NODE_EXTRA_CA_CERTS to your company's certificate.";
    const message = `No trusted TLS connection to ${url.host} could be made (${clip(detail.trim(), 200)}).`;
    return { error: new SuppaError('unreachable', message, next) };
  }
  const maybeApplied = !NEVER_CONNECTED.test(code);
  const message = maybeApplied
    ? `The connection to ${url.host} was cut off before the reply was whole (${detail}).`
    : `${url.host} cannot be reached (${detail}).`;
  const error = new SuppaError(
    'unreachable',
    message,
    `Check the network, HTTPS_PROXY and ${address}.`,
  );
  return { error, passing: true, maybeApplied };
}

export function unreadableReply({ url }: Attempted, fault: string): FailedAttempt {
  const message = `The reply to ${url.pathname} ${fault}.`;
  return { error: new SuppaError('bad_reply', message, CHECK_URL), maybeApplied: true };
}

export function outcomeUnknown(cause: SuppaError, entity: string | undefined): SuppaError {
  return new SuppaError(
    'outcome_unknown',
    `The write may or may not have been applied, and was not sent again. ${cause.message}`,
    `Before repeating it, check${entity ? ` with search_records on ${entity}, order_by updatedAt:desc` : ' by reading it back'}.`,
    { cause },
  );
}
