import { request } from 'node:http';
import { readDirectly } from './direct-reads.js';

/** One HTTP exchange. `fetch` costs several times more than the sandbox takes to answer. */
export function exchange(url, { method, headers, body }) {
  return new Promise((resolve, reject) => {
    function read(reply) {
      const chunks = [];
      const { statusCode: status, headers } = reply;
      reply.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
      reply.on('end', () => resolve({ status, headers, bytes: Buffer.concat(chunks) }));
    }
    request(url, { method, headers }, read).on('error', reject).end(body);
  });
}

/** Asks the sandbox directly, to set up or to check without the code under test. */
export async function askSandbox({ url, token }, path, body = undefined) {
  const asked = {
    url: new URL(`${url}/api/core/${path}`),
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  };
  const {
    status,
    bytes,
    text = `${bytes}`,
  } = await (readDirectly(asked) ?? exchange(asked.url, asked));
  if (status >= 300) throw new Error(`${path}: ${text}`);
  return text === '' ? undefined : JSON.parse(text);
}
