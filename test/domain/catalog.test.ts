import { join } from 'node:path';
import { beforeEach, describe, expect, test } from '@jest/globals';
import { CATALOG } from '../../src/domain/catalog.js';
import { argumentSpecs } from '../../src/domain/core/call/argument-specs.js';
import { changeIdIn, useTenant } from '../support/harness.js';
import { jsonLines, useFolders } from '../support/programs.js';
import { prepareSample, SAMPLE_CALLS, useSamples } from '../support/sample-calls.js';

const isBatch = (sample) => 'record_ids' in sample || 'task_ids' in sample;
const RESULT_KEYS = {
  undo: 'undone',
  restore_backup: 'entities',
  hand_over: 'handed_over',
  convert_field: 'old_field',
};
useSamples();
const tenant = useTenant({ rows: 30, directReads: true });
const folder = useFolders();
const named = (operations) => operations.map((operation) => [operation.name, operation]);
const isRead = ({ effect }) => effect === 'read' || effect === 'local';

const prepare = (name) => prepareSample(tenant, name);

test('every operation has a sample call', () => {
  expect(Object.keys(SAMPLE_CALLS).sort()).toEqual(CATALOG.map(({ name }) => name).sort());
});

test('only a read, or a change of tenant, takes a tenant', () => {
  const takesTenant = (operation) => argumentSpecs(operation).some(({ name }) => name === 'tenant');
  const mayTake = ({ name, effect }) =>
    effect === 'read' || ['login', 'logout', 'use_tenant'].includes(name);
  const names = (operations) => operations.map(({ name }) => name);
  expect(names(CATALOG.filter(takesTenant))).toEqual(names(CATALOG.filter(mayTake)));
});

describe.each(named(CATALOG))('%s', (name, operation) => {
  const sample = SAMPLE_CALLS[name];
  const specs = argumentSpecs(operation);

  test('answers compact JSON with no secrets, writes only if ungated, and takes blanks as unset', async () => {
    // A sign-in link, the ids of form elements and the time inside a document are new each time.
    const steady = (text) =>
      text.replace(/"(url|id|change_id|preview_id|path|backup|job_id)":".*?"|"size":\d+/g, '');
    await prepare(name);
    const { value, text, notes, isError } = await tenant.call(name, sample);
    expect(isError).toBe(false);
    expect(text).toBe(['read_page', 'read_file'].includes(name) ? value : JSON.stringify(value));
    expect(text + notes).not.toMatch(/\$(read|update|instance)Access/);
    expect(text + notes).not.toContain(tenant.sandbox.token);
    expect(tenant.writes().length > 0).toBe(!isRead(operation) && !operation.gate);

    for (const blank of [null, '']) {
      if (tenant.writes().length > 0 || name === 'undo') tenant.sandbox.reset();
      await prepare(name);
      const blanks = Object.fromEntries(specs.map((spec) => [spec.name, blank]));
      const answer = await tenant.call(name, { ...blanks, ...sample });
      expect([blank, steady(answer.text)]).toEqual([blank, steady(text)]);
    }
  });

  test('refuses an unknown argument and malformed values before sending anything', async () => {
    const bad = {
      integer: ['12abc', '0x10', '1e3', '9007199254740993', 1.5, true],
      boolean: ['yes', 1],
    };
    const calls = specs.flatMap((spec) =>
      (spec.form === 'json' ? ['{"a":'] : (bad[spec.type] ?? (spec.takesJson ? [] : [{}]))).map(
        (value) => [spec.name, value],
      ),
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
});

describe.each(named(CATALOG.filter(({ gate }) => gate === 'confirm')))('the gate of %s', (name) => {
  const sample = SAMPLE_CALLS[name];
  beforeEach(() => prepare(name));

  test('previews the target and both sides, and applies with that preview_id alone', async () => {
    const preview = await tenant.ok(name, { ...sample, confirm: 'false' });
    // Several rows have their old values in the samples.
    const hasCounts = 'update' in preview.proposed_changes;
    expect(preview.current).toEqual(hasCounts ? null : expect.any(Object));
    expect(preview).not.toHaveProperty('nothing_to_do');
    expect(preview).toMatchObject({
      confirmation_required: true,
      target: {
        tenant: expect.any(String),
        entity: expect.any(String),
        id:
          isBatch(sample) || ['restore_backup', 'hand_over'].includes(name)
            ? null
            : expect.any(Number),
        title: expect.any(String),
      },
      proposed_changes: expect.any(Object),
      preview_id: expect.stringMatching(/^\w{8,9}-[0-9a-f]{22}$/),
    });

    const { preview_id } = preview;
    const stale = await tenant.fails(name, { ...sample, confirm: true, preview_id: 'another' });
    expect(stale.code).toBe('stale_preview');
    expect(tenant.writes()).toEqual([]);
    const applied = await tenant.ok(name, { ...sample, confirm: 'true', preview_id });
    expect(applied).toHaveProperty(isBatch(sample) ? 'records' : (RESULT_KEYS[name] ?? 'id'));
    expect(tenant.writes().length).toBeGreaterThan(0);
  });
});

test.each(named(CATALOG.filter((operation) => !isRead(operation))))(
  'readonly neither lists nor runs %s',
  async (name) => {
    const agent = await tenant.connect({ SUPPA_MODE: 'readonly', SUPPA_TOOLSETS: 'all' });
    expect((await agent.client.listTools()).tools.map((tool) => tool.name)).not.toContain(
      `suppa_${name}`,
    );
    expect((await agent.fails(name, SAMPLE_CALLS[name])).message).toContain('SUPPA_MODE');
    expect(tenant.requests).toEqual([]);
  },
);

describe.each(named(CATALOG.filter((operation) => !isRead(operation))))(
  'applying %s',
  (name, { gate, structural }) => {
    const consent = { confirm: { confirm: true }, dry_run: { dry_run: false } }[gate];
    let applying;
    beforeEach(async () => {
      applying = { ...SAMPLE_CALLS[name], ...(await prepare(name)), ...consent };
    });

    test('writes nothing where a setting forbids it, and names the setting', async () => {
      const forbidding = {
        SUPPA_WRITABLE_ENTITIES: 'Nothing',
        SUPPA_ALLOWED_ENTITIES: 'Nothing',
        SUPPA_READONLY_TENANTS: '127.0.0.1',
        SUPPA_ALLOWED_TENANTS: 'acme',
        SUPPA_CONFIRM: 'person',
        ...(structural && { SUPPA_MODE: 'readwrite' }),
      };
      for (const [setting, value] of Object.entries(forbidding)) {
        const error = await (await tenant.connect({ [setting]: value })).fails(name, applying);
        // Undo does not even see a change to a hidden entity.
        if (setting !== 'SUPPA_ALLOWED_ENTITIES' || name !== 'undo')
          expect(error.message).toContain(setting);
      }
      expect(tenant.writes()).toEqual([]);
    });

    test('asks the person once, before any write, then logs each write and gives a change_id', async () => {
      const writesWhenAsked = [];
      const person = () => {
        writesWhenAsked.push(tenant.writes().length);
        return { action: 'accept', content: { approve: true } };
      };
      const log = join(folder(), 'audit.jsonl');
      const settings = {
        SUPPA_CONFIRM: 'person',
        SUPPA_DENIED_ENTITIES: 'Salaries',
        SUPPA_AUDIT_LOG: log,
        SUPPA_MODE: structural ? 'admin' : 'readwrite',
      };
      const { text, notes, isError } = await (
        await tenant.connect(settings, { person })
      ).call(name, applying);
      expect(isError && text).toBe(false);
      expect(writesWhenAsked).toEqual([0]);
      expect(changeIdIn(notes)).toMatch(/^[0-9a-f]{10}$/);
      expect(jsonLines(log)).toContainEqual(
        expect.objectContaining({ operation: name, outcome: 'done' }),
      );
    });
  },
);
