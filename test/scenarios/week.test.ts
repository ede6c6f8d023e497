import { expect, test } from '@jest/globals';
import { useTenant } from '../support/harness.js';
import { REQUESTS } from './requests.js';

const tenant = useTenant();

test.each(REQUESTS)('%s (%i calls, %i characters)', async (_request, mostCalls, mostChars, job) => {
  const spent = { calls: 0, chars: 0 };
  async function ask(name, args = {}) {
    const { value, text, notes, isError } = await tenant.call(name, args);
    if (isError) throw new Error(`${name} failed: ${text}`);
    spent.calls += 1;
    spent.chars += text.length + notes.length;
    return value;
  }
  async function change(name, args) {
    const { preview_id } = await ask(name, args);
    return ask(name, { ...args, confirm: true, preview_id });
  }
  await job({ ask, change, tenant });
  expect(spent.calls).toBeLessThanOrEqual(mostCalls);
  expect(spent.chars).toBeLessThanOrEqual(mostChars);
});

test('the week has 30 requests, half in Ukrainian, at no more than 2.5 calls each', () => {
  expect([REQUESTS.length, REQUESTS.filter(([request]) => /[а-яі]/.test(request)).length]).toEqual([
    30, 15,
  ]);
  expect(REQUESTS.reduce((sum, [, calls]) => sum + calls, 0) / REQUESTS.length).toBeLessThanOrEqual(
    2.5,
  );
});

test.each([
  ['fix one sentence in a doc', 'edit_page'],
  ['reassign all tasks of a person', 'update_tasks'],
  ['watchers', 'get_task'],
  ['погодження', 'get_task'],
])('find_tools leads from %j to %s', async (query, name) => {
  const found = await (
    await tenant.connect({ SUPPA_TOOLSETS: 'compact' })
  ).ok('find_tools', { query });
  expect(found[0].name).toBe(name);
});
