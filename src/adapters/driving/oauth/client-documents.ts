import type { Configuration } from 'oidc-provider';
import * as z from 'zod';
import { messageOf } from '../../../domain/base/errors.js';
import { clip, quote } from '../../../domain/base/text/quote.js';
import { isLoopback } from '../../../domain/core/settings/origins.js';
import type { Logger } from '../../../domain/ports/logger.js';
import type { SharedValues } from '../../../domain/ports/team-store.js';
import { LIFETIMES } from './lifetimes.js';

const LARGEST_DOCUMENT = 64_000;
/** The host has withdrawn its document. Any other failure may be a firewall's. */
const WITHDRAWN = [404, 410];

export interface DocumentParts {
  values: SharedValues;
  logger: Logger;
  userAgent: string;
  allowsLoopbackClients: boolean;
  /** Anyone can name a document, so only so many new ones are kept. */
  mayRegister: () => Promise<boolean>;
}

const isDocumentOf = (url: string, text: string): boolean => {
  const shape = z
    .object({ client_id: z.literal(url) })
    .or(z.object({ keys: z.array(z.unknown()) }));
  try {
    return shape.safeParse(JSON.parse(text)).success;
  } catch {
    return false;
  }
};

async function textOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  const stream: AsyncIterable<Uint8Array> | Uint8Array[] = body ?? [];
  for await (const chunk of stream)
    if (chunks.push(chunk) && Buffer.concat(chunks).length > LARGEST_DOCUMENT)
      throw new Error('it is too large');
  return Buffer.concat(chunks).toString();
}

function reasonOf(error: unknown): string {
  const cause = error instanceof Error ? error.cause : undefined;
  return cause === undefined ? messageOf(error) : messageOf(cause);
}

/**
 * Fetches what a client names, such as its metadata document, and keeps the last good copy, since
 * everybody on that host depends on it. The library passes a dispatcher that drops a connection to
 * a private address, whatever the name resolved to before.
 */
export const documentFetch =
  ({
    values,
    logger,
    userAgent,
    allowsLoopbackClients,
    mayRegister,
  }: DocumentParts): Configuration['fetch'] =>
  async (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    const [key, isLocal] = [`document ${url}`, isLoopback(new URL(url))];
    // Without its dispatcher the library would only warn, and go on.
    if (isLocal ? !allowsLoopbackClients : !init?.dispatcher)
      throw new Error('That address is not fetched.');
    const headers = new Headers(init?.headers);
    headers.set('user-agent', userAgent);
    let text = await values.get(key);
    const isNew = text === undefined;
    try {
      const reply = await fetch(url, {
        ...init,
        headers,
        ...(isLocal && { dispatcher: undefined }),
      });
      if (WITHDRAWN.includes(reply.status)) text = undefined;
      const fetched = await textOf(reply);
      if (reply.status !== 200) throw new Error(`it answered ${reply.status}`);
      if (!isDocumentOf(url, fetched)) throw new Error('it is not the JSON of that client');
      if (!isNew || (await mayRegister())) await values.set(key, fetched, LIFETIMES.idle);
      return new Response(fetched, {
        headers: { 'cache-control': reply.headers.get('cache-control') ?? '' },
      });
    } catch (error) {
      const outcome =
        text === undefined
          ? 'Its host cannot connect. With SUPPA_OAUTH_CLIENT_DOCUMENTS=0, hosts register instead.'
          : 'The last good copy is used.';
      logger.log(
        'warn',
        `OAuth: the document ${quote(url)} cannot be fetched: ${clip(reasonOf(error), 200)}. ${outcome}`,
      );
      await (text === undefined ? values.remove(key) : values.set(key, text, LIFETIMES.idle));
      if (text === undefined) throw error;
      return new Response(text);
    }
  };
