import { expect, test } from '@jest/globals';
import { createSuppa } from '../../../../src/index.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 1 });
const proxy = useFaultProxy(tenant);
const SCHEMA = /schema\/Deals$/;

const client = () => createSuppa({ env: { ...tenant.variables(), SUPPA_BASE_URL: proxy.url } });
const count = (suppa, options) =>
  suppa.call('aggregate_records', { entity_name: 'Deals', metrics: 'max:amount' }, options);
const outcomes = async (calls) =>
  (await Promise.allSettled(calls)).map(({ reason }) => reason?.code ?? 'ok');
const times = (length, call) => Array.from({ length }, call);

test('cold calls read a schema once for each caller', async () => {
  const suppa = client();
  const tokens = [tenant.sandbox.token, tenant.sandbox.tokenFor(2)];
  await Promise.all(times(20, (_, at) => count(suppa, { token: tokens[at % 2] })));
  const readers = proxy.seen.filter(({ path }) => SCHEMA.test(path));
  expect(readers.map(({ headers }) => headers.authorization).sort()).toEqual(
    tokens.map((token) => `Bearer ${token}`).sort(),
  );
});

test('when the call that reads is cancelled, one of the others reads for the rest', async () => {
  const [suppa, stop] = [client(), new AbortController()];
  proxy.on(SCHEMA, () => stop.abort(), 1);
  const calls = [count(suppa, { signal: stop.signal }), ...times(3, () => count(suppa))];
  expect(await outcomes(calls)).toEqual(['cancelled', 'ok', 'ok', 'ok']);
  expect(proxy.count(SCHEMA)).toBe(2);
});

test('a failed read fails only the call that made it', async () => {
  const suppa = client();
  proxy.on(SCHEMA, answers(403), 1);
  expect((await outcomes(times(3, () => count(suppa)))).sort()).toEqual(['forbidden', 'ok', 'ok']);
});
