import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export function replay(origin, { method, path, headers, body }) {
  return fetch(origin + path, { method, headers, body }).then((reply) => reply.text());
}

/** A loopback proxy before the sandbox that keeps each request. */
export async function startRecorder(origin) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { host, connection, 'content-length': length, ...headers } = request.headers;
    const sent = {
      method: request.method,
      path: request.url,
      headers,
      body: (await text(request)) || undefined,
    };
    const reply = await replay(origin, sent);
    seen.push(sent);
    response.setHeader('content-type', 'application/json').end(reply);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The requests since it was last asked. */
    take: () => seen.splice(0),
    close: () => (server.closeAllConnections(), server.close()),
  };
}
