import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { exchange } from './exchange.js';

const parsed = (bytes, type) => (/json/.test(type) ? JSON.parse(bytes.toString()) : bytes);

/**
 * A loopback proxy in front of the sandbox. `on(pattern, fault, times)` makes the next requests
 * whose path matches misbehave; a fault can pass the request on with `forward`.
 */
export function useFaultProxy(tenant) {
  let rules = [];
  const proxy = {
    url: '',
    seen: [],
    on: (pattern, fault, times = Infinity) => rules.push({ pattern, fault, times }),
    clear: () => void (rules = []),
    count: (pattern) => proxy.seen.filter(({ path }) => pattern.test(path)).length,
    connect: (variables = {}, wiring = {}) =>
      tenant.connect({ SUPPA_BASE_URL: proxy.url, ...variables }, wiring),
  };

  const server = createServer(async (request, response) => {
    const sent = Buffer.concat(await request.toArray());
    const { url: path, method, headers } = request;
    const body = sent.length > 0 ? parsed(sent, headers['content-type']) : undefined;
    proxy.seen.push({ path, method, headers, body });
    const {
      host,
      connection,
      'content-length': length,
      'transfer-encoding': encoding,
      ...passed
    } = headers;
    async function forward(changed = body, to = path) {
      const upstream = await exchange(tenant.sandbox.url + to, {
        method,
        headers: passed,
        body: Buffer.isBuffer(changed) ? changed : changed && JSON.stringify(changed),
      });
      const answer = upstream.bytes;
      const kept = Object.entries(upstream.headers).filter(([name]) =>
        ['location', 'content-type'].includes(name),
      );
      const content = answer.length > 0 ? parsed(answer, upstream.headers['content-type']) : '';
      return { status: upstream.status, headers: Object.fromEntries(kept), body: content };
    }
    const rule = rules.find(({ pattern, times }) => times > 0 && pattern.test(path));
    if (rule) rule.times -= 1;
    const reply = await (rule ? rule.fault({ path, headers, body, forward, response }) : forward());
    if (!reply) return;
    response.writeHead(reply.status ?? 200, {
      'content-type': 'application/json',
      ...reply.headers,
    });
    const isRaw = typeof reply.body === 'string' || Buffer.isBuffer(reply.body);
    response.end(isRaw ? reply.body : JSON.stringify(reply.body ?? {}));
  });

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    proxy.url = `http://127.0.0.1:${server.address().port}`;
  });
  beforeEach(() => {
    rules = [];
    proxy.seen.length = 0;
  });
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });
  return proxy;
}

export const answers =
  (status, body = { message: 'Injected fault' }, headers = {}) =>
  () => ({ status, body, headers });

export const hangs = () => undefined;

/** The tenant does the work, and the reply never arrives. */
export async function dropsReply({ forward, response }) {
  await forward();
  response.destroy();
}

export const rewrites =
  (change) =>
  async ({ forward }) => {
    const reply = await forward();
    return { ...reply, body: change(reply.body) };
  };
