import pLimit, { type LimitFunction } from 'p-limit';
import type * as z from 'zod';
import { hasCode } from '../../../domain/base/errors.js';
import type { Json } from '../../../domain/base/json.js';
import type { Policy } from '../../../domain/core/settings/policy.js';
import {
  assertTenantAllowed,
  assertTenantWritable,
} from '../../../domain/core/settings/tenant-rules.js';
import type { Clock } from '../../../domain/ports/clock.js';
import type { Bytes, Download } from '../../../domain/ports/files-api.js';
import type { Logger } from '../../../domain/ports/logger.js';
import type { CallScope } from '../../../domain/ports/suppa-api.js';
import { failureOfReply, outcomeUnknown, type Attempted, type FailedAttempt } from './failures.js';
import { finalUrl } from './final-url.js';
import { cancelled, IdleTimeout } from './idle-timeout.js';
import { downloadOf, parseReply, type Read } from './read-reply.js';
import { RetryWaits } from './retry-waits.js';
import type { RouteName, Wire } from './routes.js';
import type { Bearer } from './token-keeper.js';
import { redact, type TokenHeaders } from './tokens.js';
import type { HttpReply, Transport } from './transport.js';

export interface ClientSettings extends Pick<
  Policy,
  'mode' | 'allowedTenants' | 'readonlyTenants'
> {
  language: string;
  timeZone: string;
  timeoutSeconds: number;
  retryCount: number;
}

/** A call's scope, with what the client needs to know of that call's tenant. */
export interface TenantCall extends CallScope {
  bearer: Bearer;
  tokenHeaders: TokenHeaders;
  /** A queue of its own, for a call that must not wait behind other callers. */
  inFlight?: LimitFunction | undefined;
  /** The call's own requests. It narrows to one at a time once the tenant shows strain. */
  pace: LimitFunction;
  wire: Wire;
}

export interface StreamedBody {
  type: string;
  size: number;
  read(): Bytes;
}

export interface Outgoing {
  route: RouteName;
  params?: { entity?: string; id?: number | string; filePath?: string };
  query?: Record<string, string>;
  body?: Json;
  /** In place of `body`. */
  stream?: StreamedBody;
  /** Send no token. */
  anonymous?: boolean;
  /** The `Cookie` header of an anonymous request. */
  cookie?: string;
  /** A secret in the body or the cookie that may work only once, so the request is not repeated on a doubt. */
  spends?: string;
}

export interface RouteRequest<Reply> extends Outgoing {
  /** The body's shape, or a way to make it from the reply's `Set-Cookie` headers. */
  reply: z.ZodType<Reply> | ((setCookie: string[]) => z.ZodType<Reply>);
  /** Keep the access keys, for a check that looks at them. */
  untrimmed?: boolean;
}

/** A request, with the way to read its successful reply. */
interface PendingRequest<Reply> extends Outgoing {
  streams?: boolean;
  read: (attempted: Attempted, reply: HttpReply) => Read<Reply>;
}

const MOST_IN_FLIGHT = 8;
export const newQueue = (): LimitFunction => pLimit(MOST_IN_FLIGHT);

function bodyHeaders({ body, stream }: Outgoing): Record<string, string> {
  if (stream) return { 'Content-Type': stream.type, 'Content-Length': String(stream.size) };
  return body === undefined ? {} : { 'Content-Type': 'application/json; charset=UTF-8' };
}

/** The one way to a tenant. It checks the policy and the URL, adds the token, and owns retries. */
export class TenantClient {
  private readonly inFlight = newQueue();

  constructor(
    private readonly settings: ClientSettings,
    private readonly transport: Transport,
    private readonly clock: Clock,
    private readonly logger: Logger,
  ) {}

  send<Reply>(call: TenantCall, request: RouteRequest<Reply>): Promise<Reply> {
    const read: PendingRequest<Reply>['read'] = (attempted, { text, headers }) => {
      const { reply, untrimmed } = request;
      const shape = typeof reply === 'function' ? reply(headers['set-cookie'] ?? []) : reply;
      return parseReply(attempted, text, shape, untrimmed);
    };
    return this.sendAuthorized(call, { ...request, read });
  }

  receive(call: TenantCall, request: Outgoing): Promise<Download> {
    const read: PendingRequest<Download>['read'] = (attempted, reply) => ({
      value: downloadOf(
        attempted,
        reply,
        new IdleTimeout(this.settings.timeoutSeconds, call.signal),
      ),
    });
    return this.sendAuthorized(call, { ...request, streams: true, read });
  }

  private async sendAuthorized<Reply>(
    call: TenantCall,
    request: PendingRequest<Reply>,
  ): Promise<Reply> {
    const { wire, bearer } = call;
    const route = wire.routes[request.route];
    assertTenantAllowed(call.tenant, this.settings);
    if (route.writes) assertTenantWritable(call.tenant, this.settings);
    const url = finalUrl(call.tenant.origin, route.path, request.params ?? {}, request.query);
    const attempted = { name: request.route, route, url, wire };
    if (request.anonymous) return this.sendWithRetries(call, attempted, request, undefined);

    // Outside the queue, since renewing a token needs a place in it.
    const token = await bearer.token();
    try {
      return await this.sendWithRetries(call, attempted, request, token);
    } catch (error) {
      // A 401 comes before any work, so a write may be sent again too.
      if (!hasCode(error, 'unauthorized') || !(await bearer.replace(token))) throw error;
      return this.sendWithRetries(call, attempted, request, await bearer.token());
    }
  }

  private async sendWithRetries<Reply>(
    call: TenantCall,
    attempted: Attempted,
    request: PendingRequest<Reply>,
    token: string | undefined,
  ): Promise<Reply> {
    const { route, url } = attempted;
    const waits = new RetryWaits(this.settings.retryCount);
    const queue = call.inFlight ?? this.inFlight;
    for (;;) {
      const result = await call.pace(async () => {
        const read = await queue(() => this.attempt(call, attempted, request, token));
        if ('error' in read && read.isCrowded) call.pace.concurrency = 1;
        return read;
      });
      if ('value' in result) return result.value;
      if (route.writes && result.maybeApplied) {
        throw outcomeUnknown(result.error, request.params?.entity);
      }
      const mayRepeat = result.passing && !(request.spends && result.maybeApplied);
      const waitMs = mayRepeat ? waits.next(result, call.batch?.isRunning === true) : undefined;
      if (waitMs === undefined) throw result.error;
      this.logger.log('info', `${route.method} ${url.pathname}: ${result.error.code}, retrying`);
      await this.clock
        .sleep(waitMs, call.signal ?? call.batch?.signal)
        .catch(() => Promise.reject(cancelled()));
    }
  }

  private async attempt<Reply>(
    call: TenantCall,
    attempted: Attempted,
    request: PendingRequest<Reply>,
    token: string | undefined,
  ): Promise<Read<Reply>> {
    const reply = await this.exchange(call, attempted, token, request);
    if ('error' in reply) return reply;
    const { route, url } = attempted;
    this.logger.log('debug', `${route.method} ${url.href} ${reply.status}`);
    const text = redact(reply.text, token);
    if (reply.status >= 200 && reply.status < 300)
      return request.read(attempted, { ...reply, text });
    const headers = {
      ...reply.headers,
      location: reply.headers.location && redact(reply.headers.location, token ?? request.spends),
    };
    return failureOfReply(
      attempted,
      { ...reply, headers, text: redact(text, request.spends) },
      this.clock.now(),
    );
  }

  private async exchange(
    { signal, tokenHeaders }: TenantCall,
    attempted: Attempted,
    token: string | undefined,
    request: PendingRequest<unknown>,
  ): Promise<HttpReply | FailedAttempt> {
    if (signal?.aborted) return { error: cancelled() };
    const { language, timeZone, timeoutSeconds } = this.settings;
    const { body, cookie, stream, streams } = request;
    const timeout = new IdleTimeout(timeoutSeconds, signal);
    try {
      return await this.transport.exchange({
        method: attempted.route.method,
        url: attempted.url,
        signal: timeout.signal,
        streams,
        body: stream
          ? timeout.renewedBy(stream.read())
          : body === undefined
            ? undefined
            : JSON.stringify(body),
        headers: {
          ...(cookie !== undefined && { Cookie: cookie }),
          ...(token !== undefined && tokenHeaders(token)),
          Accept: 'application/json, text/plain, */*',
          'x-current-language': language,
          'x-timezone': timeZone,
          'x-view-mode': 'view',
          ...bodyHeaders(request),
        },
      });
    } catch (cause) {
      return timeout.failure(attempted, cause);
    } finally {
      timeout.end();
    }
  }
}

/** The client, bound to one call. */
export interface Channel {
  send: <Reply>(request: RouteRequest<Reply>) => Promise<Reply>;
  receive: (request: Outgoing) => Promise<Download>;
  note: CallScope['note'];
  wire: Wire;
}
