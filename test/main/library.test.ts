import { expect, test } from '@jest/globals';
import { createContainer } from '../../src/container/container.js';
import { TOKENS } from '../../src/container/tokens.js';
import { planUpdate } from '../../src/domain/core/write/plan-update.js';
import { createSuppa, defineOperation, SuppaError } from '../../src/index.js';
import { parseSettings } from '../../src/settings/settings.js';
import { spyOn } from '../support/api-spy.js';
import { titles, useTenant } from '../support/harness.js';
import { ManualClock } from '../support/manual-clock.js';

const tenant = useTenant();
const open = (options = {}) =>
  createSuppa({ env: tenant.variables(), ports: { clock: tenant.clock }, ...options });

test('answers as the tools do, through the same gate', async () => {
  const args = { my: true, limit: 2 };
  expect(await open().call('search_tasks', args)).toEqual({
    value: await tenant.ok('search_tasks', args),
    notes: ['More rows remain: continue with offset=2.'],
    notices: [expect.objectContaining({ code: 'more_rows', data: { next_offset: 2 } })],
    nextOffset: 2,
    complete: true,
  });
  expect(await open().call('delete_task', { task_id: 1 })).toMatchObject({
    complete: false,
    value: { confirmation_required: true },
  });
  await expect(open().call('get_task', { task_id: 9999 })).rejects.toBeInstanceOf(SuppaError);
  expect(tenant.writes()).toEqual([]);
});

test('the clock can be replaced', async () => {
  const { value } = await open({ ports: { clock: new ManualClock('2030-06-01T10:00:00Z') } }).call(
    'create_task',
    { title: 'x', deadline: 'today' },
  );
  expect(value.deadline).toBe('2030-06-01T20:59:59.000Z');
});

test('the whole API can be replaced', async () => {
  const calls = [];
  const api = spyOn(createContainer(parseSettings(tenant.variables())).get(TOKENS.api), calls);
  const suppa = open({ env: { SUPPA_BASE_URL: tenant.sandbox.url }, ports: { api } });
  expect(titles((await suppa.call('list_task_types', {})).value)).toContain('Bug');
  expect(calls).toEqual(['records.search']);
});

test("the environment's key goes to no other tenant", async () => {
  const elsewhere = {
    ...tenant.variables(),
    SUPPA_BASE_URL: 'http://127.0.0.1:9',
    SUPPA_API_KEY: tenant.sandbox.token,
  };
  const notSignedIn = { code: 'not_signed_in' };
  await expect(
    open({ env: elsewhere, baseUrl: tenant.sandbox.url }).call('get_me', {}),
  ).rejects.toMatchObject(notSignedIn);
  await expect(
    open({ env: elsewhere }).call('get_me', {}, { tenant: tenant.sandbox.url }),
  ).rejects.toMatchObject(notSignedIn);
  expect(tenant.requests).toEqual([]);
});

test('an operation of your own cannot take the name of another', () => {
  const twin = defineOperation({
    name: 'get_me',
    summary: '',
    toolset: '',
    effect: 'read',
    input: {},
    run: async () => 1,
  });
  expect(() => open({ operations: [twin] })).toThrow('get_me');
});

test('an operation that declares no undo says so, and undo refuses it', async () => {
  const stamp = defineOperation({
    name: 'stamp',
    summary: 'Stamp a deal.',
    toolset: 'own',
    effect: 'change',
    gate: 'confirm',
    undoable: false,
    input: {},
    plan: (_args, context) =>
      planUpdate(context, { entity: 'Deals', id: 1, values: { code: 'S' } }),
  });
  const suppa = createSuppa({ env: tenant.variables(), operations: [stamp] });
  expect((await suppa.call('stamp', {})).value.undo).toContain('cannot be undone');
  await suppa.call('stamp', { confirm: true });
  await expect(suppa.call('undo', { confirm: true })).rejects.toThrow('has no undo');
});
