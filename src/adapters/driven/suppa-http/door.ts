import pLimit from 'p-limit';
import * as z from 'zod';
import { hasCode, SuppaError } from '../../../domain/errors.js';
import type { Json } from '../../../domain/json.js';
import type { Clock } from '../../../domain/ports/clock.js';
import type { Logger } from '../../../domain/ports/logger.js';
import type { CallScope } from '../../../domain/ports/suppa-api.js';
import { withoutAccessKeys } from '../../../domain/trimming/access-keys.js';
import {
  isPage,
  outcomeUnknown,
  setbackOfNetwork,
  setbackOfReply,
  unreadableReply,
  type Attempted,
  type Setback,
} from './failures.js';
import { finalUrl } from './final-url.js';
import { anyJson } from './replies.js';
import type { RouteName, Wire } from './routes.js';
import type { Bearer } from './token-keeper.js';
import { redact } from './tokens.js';
import type { HttpReply, Transport } from './transport.js';

export interface DoorSettings {
  language: string;
  timeZone: string;
  timeoutSeconds: number;
  retryCount: number;
}

/** A call's scope, with what the door needs to know of that call's tenant. */
export interface Visit extends CallScope {
  bearer: Bearer;
  wire: Wire;
}

export interface RouteRequest<Reply> {
  route: RouteName;
  params?: { entity?: string; id?: number };
  query?: Record<string, string>;
  body?: Json;
  reply: z.ZodType<Reply>;
  /** Keep the access keys, for a check that looks at them. */
  untrimmed?: boolean;
  /** Send no token. */
  anonymous?: boolean;
  /** A secret in the body that may work only once, so the request is not repeated on a doubt. */
  spends?: string;
}

const MOST_IN_FLIGHT = 8;
const FIRST_BACKOFF_MS = 200;
/** A host would give up on the call before a longer wait was over. */
const LONGEST_WAIT_MS = 30_000;

const cancelled = (): SuppaError =>
  new SuppaError('cancelled', 'The call was cancelled.', 'Call again if it is still needed.');

function parseReply<Reply>(
  attempted: Attempted,
  text: string,
  { reply: schema, untrimmed }: RouteRequest<Reply>,
): { value: Reply } | Setback {
  if (isPage(text)) return unreadableReply(attempted, 'is an HTML page, not data');
  let json: Json;
  try {
    json = text.trim() === '' ? null : anyJson.parse(JSON.parse(text));
  } catch {
    return { ...unreadableReply(attempted, 'is not whole JSON'), passing: true };
  }
  const parsed = schema.safeParse(untrimmed ? json : withoutAccessKeys(json));
  if (parsed.success) return { value: parsed.data };
  const [issue] = parsed.error.issues;
  const place = z.core.toDotPath(issue?.path ?? []) || 'its root';
  return unreadableReply(
    attempted,
    `has an unexpected shape at ${place} (${issue?.message ?? ''})`,
  );
}

/** The one way to a tenant. It checks the URL, adds the token, and owns timeouts and retries. */
export class Door {
  private readonly inFlight = pLimit(MOST_IN_FLIGHT);

  constructor(
    private readonly settings: DoorSettings,
    private readonly transport: Transport,
    private readonly clock: Clock,
    private readonly logger: Logger,
  ) {}

  async send<Reply>(visit: Visit, request: RouteRequest<Reply>): Promise<Reply> {
    const { wire, bearer } = visit;
    const route = wire.routes[request.route];
    const url = finalUrl(visit.tenant.origin, route.path, request.params ?? {}, request.query);
    const attempted = { name: request.route, route, url, wire };
    if (request.anonymous) return this.persist(visit, attempted, request, undefined);

    // Outside the queue, since renewing a token needs a place in it.
    const token = await bearer.token();
    try {
      return await this.persist(visit, attempted, request, token);
    } catch (error) {
      // A 401 comes before any work, so a write may be sent again too.
      if (!hasCode(error, 'unauthorized') || !(await bearer.replace(token))) throw error;
      return this.persist(visit, attempted, request, await bearer.token());
    }
  }

  private async persist<Reply>(
    visit: Visit,
    attempted: Attempted,
    request: RouteRequest<Reply>,
    token: string | undefined,
  ): Promise<Reply> {
    const { route, url } = attempted;
    for (let retries = 0; ; retries += 1) {
      const result = await this.inFlight(() => this.attempt(visit, attempted, request, token));
      if ('value' in result) return result.value;
      if (route.writes && result.maybeApplied) {
        throw outcomeUnknown(result.error, request.params?.entity);
      }
      const mayRepeat = result.passing && !(request.spends && result.maybeApplied);
      const waitMs = result.waitMs ?? FIRST_BACKOFF_MS * 2 ** retries * (0.5 + Math.random());
      if (!mayRepeat || retries >= this.settings.retryCount || waitMs > LONGEST_WAIT_MS) {
        throw result.error;
      }
      this.logger.log('info', `${route.method} ${url.pathname}: ${result.error.code}, retrying`);
      await this.clock.sleep(waitMs, visit.signal).catch(() => Promise.reject(cancelled()));
    }
  }

  private async attempt<Reply>(
    visit: Visit,
    attempted: Attempted,
    request: RouteRequest<Reply>,
    token: string | undefined,
  ): Promise<{ value: Reply } | Setback> {
    const reply = await this.exchange(visit, attempted, token, request.body);
    if ('error' in reply) return reply;
    const { route, url } = attempted;
    this.logger.log('debug', `${route.method} ${url.href} ${reply.status}`);
    const text = redact(reply.text, token);
    if (reply.status >= 200 && reply.status < 300) return parseReply(attempted, text, request);
    const headers = {
      ...reply.headers,
      location: reply.headers.location && redact(reply.headers.location, token),
    };
    return setbackOfReply(
      attempted,
      { ...reply, headers, text: redact(text, request.spends) },
      this.clock.now(),
    );
  }

  private async exchange(
    { signal }: Visit,
    attempted: Attempted,
    token: string | undefined,
    body: Json | undefined,
  ): Promise<HttpReply | Setback> {
    if (signal?.aborted) return { error: cancelled() };
    const { route, url } = attempted;
    const { language, timeZone, timeoutSeconds } = this.settings;
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const timer = setTimeout(abort, timeoutSeconds * 1000);
    signal?.addEventListener('abort', abort);
    try {
      return await this.transport.exchange({
        method: route.method,
        url,
        signal: controller.signal,
        body: body === undefined ? undefined : JSON.stringify(body),
        headers: {
          ...(token !== undefined && { Authorization: `Bearer ${token}` }),
          Accept: 'application/json, text/plain, */*',
          'x-current-language': language,
          'x-timezone': timeZone,
          'x-view-mode': 'view',
          ...(body !== undefined && { 'Content-Type': 'application/json; charset=UTF-8' }),
        },
      });
    } catch (cause) {
      if (!controller.signal.aborted) return setbackOfNetwork(attempted, cause);
      if (signal?.aborted) return { error: cancelled(), maybeApplied: true };
      const message = `${url.host} did not answer within ${timeoutSeconds} seconds.`;
      const error = new SuppaError(
        'timeout',
        message,
        'Ask for less, or raise SUPPA_HTTP_TIMEOUT.',
      );
      return { error, passing: true, maybeApplied: true };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }
}

/** The door, bound to one call. */
export interface Channel {
  send: <Reply>(request: RouteRequest<Reply>) => Promise<Reply>;
  note: (text: string) => void;
  wire: Wire;
}
