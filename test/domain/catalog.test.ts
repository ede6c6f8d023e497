import { describe, expect, test } from '@jest/globals';
import { CATALOG } from '../../src/domain/catalog.js';
import { argumentSpecs } from '../../src/domain/operation/argument-specs.js';
import { useTenant } from '../support/harness.js';
import { SAMPLE_CALLS } from '../support/sample-calls.js';

const tenant = useTenant();
const named = (operations) => operations.map((operation) => [operation.name, operation]);
const isRead = ({ effect }) => effect === 'read' || effect === 'local';

test('every operation has a sample call', () => {
  expect(Object.keys(SAMPLE_CALLS).sort()).toEqual(CATALOG.map(({ name }) => name).sort());
});

describe.each(named(CATALOG))('%s', (name, operation) => {
  const sample = SAMPLE_CALLS[name];
  const specs = argumentSpecs(operation);

  test('answers compact JSON with no access keys and no token, and writes only if ungated', async () => {
    const { value, text, notes, isError } = await tenant.call(name, sample);
    expect(isError).toBe(false);
    expect(text).toBe(name === 'read_page' ? value : JSON.stringify(value));
    expect(text + notes).not.toMatch(/\$(read|update|instance)Access/);
    expect(text + notes).not.toContain(tenant.sandbox.token);
    expect(tenant.writes().length > 0).toBe(!isRead(operation) && !operation.gate);
  });

  test('refuses an unknown argument and malformed values before sending anything', async () => {
    const bad = {
      integer: ['12abc', '0x10', '1e3', '9007199254740993', 1.5, true],
      boolean: ['yes', 1],
    };
    const calls = specs.flatMap((spec) =>
      (spec.form === 'json' ? ['{"a":'] : (bad[spec.type] ?? [{}])).map((value) => [
        spec.name,
        value,
      ]),
    );
    for (const [argument, value] of [...calls, ['no_such_argument', 1]]) {
      const error = await tenant.fails(name, { ...sample, [argument]: value });
      expect(error).toEqual({
        code: 'invalid_argument',
        message: expect.stringContaining(argument),
        next: expect.stringMatching(/\w/),
      });
    }
    expect(tenant.requests).toEqual([]);
  });

  test('takes a tenant only if it reads', () => {
    const namesTenant = specs.some((spec) => spec.name === 'tenant');
    expect(namesTenant).toBe(
      operation.effect === 'read' || ['login', 'logout', 'use_tenant'].includes(name),
    );
  });

  test.each([null, ''])('takes %j for every optional argument as unset', async (blank) => {
    // A sign-in link and the ids of form elements are new each time.
    const answerTo = async (args) =>
      (await tenant.call(name, args)).text.replace(/"(url|id)":".*?"/g, '');
    const expected = await answerTo(sample);
    tenant.sandbox.reset();
    const blanks = Object.fromEntries(specs.map((spec) => [spec.name, blank]));
    expect(await answerTo({ ...blanks, ...sample })).toEqual(expected);
  });
});

describe.each(named(CATALOG.filter(({ gate }) => gate === 'confirm')))('the gate of %s', (name) => {
  const sample = SAMPLE_CALLS[name];

  test('previews with the target and both sides', async () => {
    expect(await tenant.ok(name, { ...sample, confirm: 'false' })).toMatchObject({
      confirmation_required: true,
      target: {
        tenant: expect.any(String),
        entity: expect.any(String),
        id: 'record_ids' in sample ? null : expect.any(Number),
        title: expect.any(String),
      },
      proposed_changes: expect.any(Object),
      current: expect.any(Object),
      preview_id: expect.stringMatching(/^[0-9a-f]{16}$/),
    });
    expect(tenant.writes()).toEqual([]);
  });

  test('applies with its own preview_id and with no other', async () => {
    const { preview_id } = await tenant.ok(name, sample);
    const stale = await tenant.fails(name, { ...sample, confirm: true, preview_id: 'another' });
    expect(stale.code).toBe('stale_preview');
    expect(tenant.writes()).toEqual([]);
    const applied = await tenant.ok(name, { ...sample, confirm: 'true', preview_id });
    expect(applied).toHaveProperty('record_ids' in sample ? 'records' : 'id');
    expect(tenant.writes().length).toBeGreaterThan(0);
  });
});

test.each(named(CATALOG.filter((operation) => !isRead(operation))))(
  'readonly neither lists nor runs %s',
  async (name) => {
    const agent = await tenant.connect({ SUPPA_MODE: 'readonly' });
    expect((await agent.client.listTools()).tools.map((tool) => tool.name)).not.toContain(
      `suppa_${name}`,
    );
    expect((await agent.fails(name, SAMPLE_CALLS[name])).message).toContain('SUPPA_MODE');
    expect(tenant.requests).toEqual([]);
  },
);
