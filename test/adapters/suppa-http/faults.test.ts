import { describe, expect, test } from '@jest/globals';
import { gzipSync } from 'node:zlib';
import { answers, dropsReply, hangs, rewrites, useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';
import { MemoryLogger } from '../../support/memory-logger.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const READ = ['get_record', { entity_name: 'Deals', record_id: 1, fields_json: ['title'] }];
const WRITE = ['create_record', { entity_name: 'Deals', fields_json: { title: 'Once' } }];
const written = async () =>
  (await tenant.rows('Deals', {}, [{ field: 'title', comparator: '=', value: 'Once' }])).length;
const ABORTED = answers(400, { message: '25P02: current transaction is aborted' });

describe('a read', () => {
  test.each([
    ['a 503', answers(503)],
    ['a 429', answers(429)],
    ['an aborted transaction', ABORTED],
    ['a dropped connection', dropsReply],
    ['broken JSON', answers(200, '[{"id": 1, "ti')],
  ])('is sent again after %s, with a growing wait', async (_name, fault) => {
    proxy.on(/select/, fault, 3);
    expect((await (await proxy.connect()).ok(...READ)).id).toBe(1);
    const [first, , third] = tenant.clock.sleeps;
    expect(third).toBeGreaterThan(first);
  });

  test('gives up after SUPPA_RETRY_COUNT retries', async () => {
    proxy.on(/select/, answers(500));
    expect((await (await proxy.connect({ SUPPA_RETRY_COUNT: '1' })).fails(...READ)).code).toBe(
      'tenant_error',
    );
    expect(proxy.count(/select/)).toBe(2);
  });

  test.each([
    [answers(401), 'unauthorized', /401/],
    [answers(403), 'forbidden', /403/],
    [answers(200, '<!doctype html><title>Sign in</title>'), 'bad_reply', /HTML page/],
    [answers(200, [{ title: 'no id' }]), 'bad_reply', /unexpected shape at \[0\]\.id/],
  ])('fails at once on fault %#', async (fault, code, message) => {
    proxy.on(/select/, fault);
    expect(await (await proxy.connect()).fails(...READ)).toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
    expect(proxy.count(/select/)).toBe(1);
  });
});

describe('a write', () => {
  const appliedThen =
    (reply) =>
    async ({ forward }) => (await forward(), reply);

  test.each([
    ['a dropped connection', dropsReply],
    ['a 502', appliedThen({ status: 502, body: '<html>Bad gateway</html>' })],
    ['broken JSON', appliedThen({ body: '[{"id' })],
    ['a reply of the wrong shape', appliedThen({ body: [] })],
  ])('is never sent again after %s', async (_name, fault) => {
    proxy.on(/insert/, fault, 1);
    expect(await (await proxy.connect()).fails(...WRITE)).toMatchObject({
      code: 'outcome_unknown',
      next: expect.stringContaining('search_records on Deals'),
    });
    expect([proxy.count(/insert/), await written()]).toEqual([1, 1]);
  });

  test('is never sent again after a timeout', async () => {
    proxy.on(/insert/, hangs);
    const error = await (await proxy.connect({ SUPPA_HTTP_TIMEOUT: '0.5' })).fails(...WRITE);
    expect([error.code, proxy.count(/insert/)]).toEqual(['outcome_unknown', 1]);
  });

  test.each([answers(429), ABORTED])(
    'is sent again when the tenant says that it did nothing (%#)',
    async (fault) => {
      proxy.on(/insert/, fault, 1);
      await (await proxy.connect()).ok(...WRITE);
      expect(await written()).toBe(1);
    },
  );

  test('that matched no row is a failure', async () => {
    proxy.on(/update/, answers(200, []));
    const args = { task_id: 1, title: 'x', confirm: true };
    expect((await (await proxy.connect()).fails('update_task', args)).code).toBe('not_found');
  });
});

test.each([
  ['wrapped', rewrites((rows) => ({ data: rows.map((row) => ({ ...row, $readAccess: [] })) }))],
  ['a lone object', rewrites(([row]) => row)],
  ['with ids as text', rewrites(([row]) => [{ ...row, id: '1' }])],
  [
    'gzipped',
    async ({ forward }) => ({
      body: gzipSync(JSON.stringify((await forward()).body)),
      headers: { 'content-encoding': 'gzip' },
    }),
  ],
])('rows that come %s read the same', async (_name, fault) => {
  proxy.on(/select/, fault);
  expect(await (await proxy.connect()).ok(...READ)).toEqual(await tenant.ok(...READ));
});

test('a lone record with a field named data is no envelope', async () => {
  proxy.on(/select/, answers(200, { id: 1, data: [{ id: 2 }] }));
  expect(await (await proxy.connect()).ok(...READ)).toEqual({ id: 1, data: [{ id: 2 }] });
});

test.each([{ count: 7 }, { id: '7' }, { value: 7 }])('a count may come as %j', async (row) => {
  proxy.on(/search/, answers(200, [row]));
  expect(await (await proxy.connect()).ok('count_tasks')).toEqual({ count: 7 });
});

test('a token that the tenant echoes reaches neither the answer nor the log', async () => {
  proxy.on(/select/, ({ headers }) => ({ status: 500, body: { message: headers.authorization } }));
  const logger = new MemoryLogger('debug');
  const agent = await proxy.connect({}, { ports: { logger } });
  const { text } = await agent.call(...READ);
  expect(text).toContain('Bearer [redacted]');
  expect(text + logger.lines.join()).not.toContain(tenant.sandbox.token);
});
