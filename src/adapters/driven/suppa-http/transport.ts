import http from 'node:http';
import { pipeline, type Readable } from 'node:stream';

export const MAX_REPLY_BYTES = 64 * 1024 * 1024;

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal;
}

export interface HttpReply {
  status: number;
  headers: http.IncomingHttpHeaders;
  text: string;
}

/** One HTTP exchange, with no redirect followed. */
export interface Transport {
  exchange(request: HttpRequest): Promise<HttpReply>;
}

export class ReplyTooLarge extends Error {}

/** Servers close an idle connection after 5 seconds, and a write sent just then would be in doubt. */
const KEEP_ALIVE = { keepAlive: true, timeout: 4000 };

async function readText(reply: http.IncomingMessage): Promise<string> {
  const body: Readable =
    reply.headers['content-encoding'] === 'gzip'
      ? pipeline(reply, (await import('node:zlib')).createGunzip(), () => undefined)
      : reply;
  const chunks: Buffer[] = [];
  let size = 0;
  const bytes: AsyncIterable<Buffer> = body;
  for await (const chunk of bytes) {
    if ((size += chunk.length) > MAX_REPLY_BYTES) throw new ReplyTooLarge();
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Not fetch, because merely loading that takes longer than all the rest of a command. */
export class NodeTransport implements Transport {
  private readonly agents = new Map<string, http.Agent>();

  async exchange({ method, url, headers, body, signal }: HttpRequest): Promise<HttpReply> {
    const client = url.protocol === 'https:' ? (await import('node:https')).default : http;
    const agent = this.agents.get(url.protocol) ?? new client.Agent(KEEP_ALIVE);
    this.agents.set(url.protocol, agent);
    const options = { method, agent, signal, headers: { ...headers, 'Accept-Encoding': 'gzip' } };
    const reply = await new Promise<http.IncomingMessage>((resolve, reject) => {
      client.request(url, options, resolve).on('error', reject).end(body);
    });
    return { status: reply.statusCode ?? 0, headers: reply.headers, text: await readText(reply) };
  }
}
