import http from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { getProxyForUrl } from 'proxy-from-env';
import { isLoopback } from '../../../domain/core/settings/origins.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
import { ProxyFailure, ReplyTooLarge } from './network-errors.js';
import type { ProxyTunnel } from './proxy-tunnel.js';

export const MAX_REPLY_BYTES = 64 * 1024 * 1024;

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: string | Bytes | undefined;
  /** Leave a successful reply's body unread, in `stream`. */
  streams?: boolean | undefined;
  signal: AbortSignal;
}

export interface HttpReply {
  status: number;
  headers: http.IncomingHttpHeaders;
  text: string;
  stream?: Readable;
}

/** One HTTP exchange, with no redirect followed. */
export interface Transport {
  exchange(request: HttpRequest): Promise<HttpReply>;
}

/** Servers close an idle connection after 5 seconds, and a write sent just then would be in doubt. */
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };

async function decoded(reply: http.IncomingMessage): Promise<Readable> {
  return reply.headers['content-encoding'] === 'gzip'
    ? pipeline(reply, (await import('node:zlib')).createGunzip(), () => undefined)
    : reply;
}

async function readText(body: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  const bytes: AsyncIterable<Buffer> = body;
  for await (const chunk of bytes) {
    if ((size += chunk.length) > MAX_REPLY_BYTES) throw new ReplyTooLarge();
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Plain http to this machine goes direct: a proxy would read the token, and has another loopback. */
function proxyFor(url: URL): URL | undefined {
  const address = url.protocol === 'http:' && isLoopback(url) ? '' : getProxyForUrl(url.href);
  if (address === '') return undefined;
  if (!URL.canParse(address)) throw new ProxyFailure('HTTPS_PROXY is not a URL.');
  const proxy = new URL(address);
  // For a bare host:port the library guesses https, where curl and npm mean http.
  const { HTTPS_PROXY, https_proxy } = process.env;
  return [HTTPS_PROXY, https_proxy].includes(address.replace('https://', ''))
    ? new URL(address.replace('https://', 'http://'))
    : proxy;
}

type Agent = http.Agent & Partial<Pick<ProxyTunnel, 'signals'>>;

/** Not fetch, because merely loading that takes longer than all the rest of a command. */
export class NodeTransport implements Transport {
  private readonly agents = new Map<string, Agent>();

  async exchange({ method, url, headers, body, signal, streams }: HttpRequest): Promise<HttpReply> {
    const client = url.protocol === 'https:' ? (await import('node:https')).default : http;
    const agent = await this.agentFor(url, client);
    const options = {
      method,
      agent,
      signal,
      headers: { ...headers, 'Accept-Encoding': streams ? 'identity' : 'gzip' },
    };
    const reply = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = client.request(url, options, resolve).on('error', reject);
      agent.signals?.set(request, signal);
      if (typeof body === 'object') pipeline(body, request, (error) => error && reject(error));
      else request.end(body);
    });
    const head = { status: reply.statusCode ?? 0, headers: reply.headers };
    const stream = await decoded(reply);
    if (streams && head.status < 300) return { ...head, text: '', stream };
    return { ...head, text: await readText(stream) };
  }

  private async agentFor(url: URL, client: Pick<typeof http, 'Agent'>): Promise<Agent> {
    const proxy = proxyFor(url);
    const key = `${url.protocol} ${proxy?.href ?? ''}`;
    const agent =
      this.agents.get(key) ??
      (proxy
        ? new (await import('./proxy-tunnel.js')).ProxyTunnel(proxy, KEEP_ALIVE)
        : new client.Agent(KEEP_ALIVE));
    this.agents.set(key, agent);
    return agent;
  }
}
