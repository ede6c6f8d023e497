// A sweep or a property test repeats the same few reads thousands of times, and a quarter of its time
// would go to Node's HTTP. Its reads are handed to the sandbox's app as they would leave the adapter.
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';

const READ = /^\/api\/core\/(schema|data\/\w+\/(search|select)$)/;

/** By origin, the sandboxes whose tests ask for `directReads`. */
export const directApps = new Map();

/** Nothing, for a request that goes over a socket: a write, a file, or one to another server. */
export function readDirectly({ method, url, headers, body }) {
  const app = directApps.get(url.origin);
  if (!app || !READ.test(url.pathname)) return undefined;
  const incoming = {
    url: url.pathname + url.search,
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
    ),
    async *[Symbol.asyncIterator]() {
      if (body !== undefined) yield Buffer.from(body);
    },
  };
  return replyOf(app, { method, url: url.href }, incoming);
}

async function replyOf(app, request, incoming) {
  const reply = { status: 0, headers: { 'content-type': 'application/json' }, text: '' };
  const outgoing = {
    setHeader() {},
    writeHead: (status) => ({ end: (text) => Object.assign(reply, { status, text }) }),
  };
  // As a socket would, this lets timers and other calls have their turn.
  await new Promise(setImmediate);
  const response = await app.fetch(request, { incoming, outgoing });
  if (response === RESPONSE_ALREADY_SENT) return reply;
  return { ...reply, status: response.status, text: await response.text() };
}
