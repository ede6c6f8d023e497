import { expect, test } from '@jest/globals';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { answers, useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';
import { until } from '../../support/programs.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const elsewhere = useFaultProxy(tenant);
const READ = ['list_task_types', {}];

test.each([
  ['seconds', '7'],
  ['a date', 'Wed, 20 Jan 2027 10:00:07 GMT'],
])('Retry-After in %s is obeyed', async (_name, after) => {
  proxy.on(/search/, answers(429, {}, { 'retry-after': after }), 1);
  await (await proxy.connect()).ok(...READ);
  expect(tenant.clock.sleeps).toEqual([7000]);
});

test('a wait that no host would sit through is left to the caller', async () => {
  proxy.on(/search/, answers(429, {}, { 'retry-after': '600' }));
  expect((await (await proxy.connect()).fails(...READ)).next).toContain('600 seconds');
  expect(tenant.clock.sleeps).toEqual([]);
});

test('callers that fail together do not retry together', async () => {
  proxy.on(/search/, answers(503));
  const agent = await proxy.connect({ SUPPA_RETRY_COUNT: '1' });
  await Promise.all([1, 2, 3].map(() => agent.fails(...READ)));
  expect(new Set(tenant.clock.sleeps).size).toBe(3);
});

test('at most 8 requests are in flight', async () => {
  let [open, most] = [0, 0];
  proxy.on(/search/, async ({ forward }) => {
    most = Math.max(most, (open += 1));
    await until(() => most >= 8);
    await setTimeout(20);
    open -= 1;
    return forward();
  });
  const agent = await proxy.connect();
  await Promise.all(Array.from({ length: 30 }, () => agent.ok(...READ)));
  expect(most).toBe(8);
});

test('an MCP cancellation closes the request', async () => {
  const controller = new AbortController();
  let closed;
  proxy.on(/search/, ({ response }) => {
    closed = once(response, 'close');
    controller.abort();
  });
  await expect(
    (await proxy.connect()).call(...READ, { signal: controller.signal }),
  ).rejects.toThrow();
  await closed;
  expect(proxy.count(/search/)).toBe(1);
});

test('a redirect is not followed', async () => {
  proxy.on(/./, answers(307, '', { location: `${elsewhere.url}/api` }));
  expect((await (await proxy.connect()).fails(...READ)).message).toContain(
    `redirects to ${elsewhere.url}`,
  );
  expect(elsewhere.seen).toEqual([]);
});

test('a body that is cut off, and one that is too large, each say so', async () => {
  const agent = await proxy.connect({ SUPPA_RETRY_COUNT: '0' });
  const cutOff = ({ response }) =>
    void response.writeHead(200, { 'content-length': 99 }).write('[{', () => response.destroy());
  proxy.on(/search/, cutOff, 1);
  expect((await agent.fails(...READ)).message).toContain('cut off');
  proxy.on(
    /search/,
    answers(200, gzipSync(Buffer.alloc(65 * 2 ** 20, ' ')), { 'content-encoding': 'gzip' }),
  );
  expect((await agent.fails(...READ)).message).toContain('64 MB');
});
