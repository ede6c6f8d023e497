import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { main } from '../fixtures/record.js';
import { replay } from '../fixtures/replay.js';
import { LONG_TEXT, SCENARIOS } from '../fixtures/scenario.js';
import { scrub, scrubText } from '../fixtures/scrub.js';
import { CUSTOM_FIELD_CHECKS } from '../src/adapters/driven/suppa-http/checks/custom-field-checks.js';
import { rewrites, useFaultProxy } from '../test/support/fault-proxy.js';
import { useTenant } from '../test/support/harness.js';
import { run, useFolders } from '../test/support/programs.js';
import { runMain } from '../test/support/script-main.js';
import { holds, json } from '../test/support/seeded.js';

const newFolder = useFolders();

const replyTo = ({ exchanges }, pattern) =>
  exchanges.find(({ request }) => pattern.test(request.path)).reply.body;

/** True of any tenant's recording, so that recording a live one needs no change here. */
async function expectReadingTrimmed(folder) {
  const { answers, unused, recording } = await replay(
    join(folder, 'reading.json'),
    SCENARIOS.reading,
  );
  const { projected, schema, entities, ...own } = answers;
  expect(unused).toEqual([]);
  expect(answers.tasks.map(({ id }) => id)).toEqual(
    replyTo(recording, /Tasks\/search/)
      .slice(0, 5)
      .map(({ id }) => Number(id)),
  );
  expect(answers.count.count).toBeGreaterThanOrEqual(answers.tasks.length);
  expect(JSON.stringify([own, projected])).not.toMatch(/"deletedAt":null|\$readAccess|"status":\{/);
  const asSent = recording.exchanges.find(
    ({ request }) => request.body?.fields?.author && !request.body.fields.title,
  );
  expect(asSent.reply.body[0]).toMatchObject(projected);
  expect(
    JSON.stringify(schema).length / JSON.stringify(replyTo(recording, /schema\/Tasks$/)).length,
  ).toBeLessThanOrEqual(0.33);
  expect(entities.flatMap(({ title = {} }) => Object.keys(title))).not.toContain('key');
  return recording;
}

async function expectWritingTrimmed(folder) {
  const { answers, unused } = await replay(join(folder, 'writing.json'), SCENARIOS.writing);
  expect(unused).toEqual([]);
  expect(answers.created).toEqual({
    id: expect.any(Number),
    title: `<${LONG_TEXT.length} chars — identical to the value this call wrote>`,
    data: { deletedAt: null, $readAccess: 1 },
  });
  expect(answers.updated.day).toMatch(/^2027-01-25/);
  expect(answers.restored).toMatchObject({ id: answers.created.id, restored: true });
}

describe('the committed recordings', () => {
  test('reading replays through the adapter, trimmed, and states its source', async () => {
    expect((await expectReadingTrimmed('fixtures/recorded')).source).toMatch(/sandbox/);
  });

  test('writing replays through the adapter, trimmed', () =>
    expectWritingTrimmed('fixtures/recorded'));

  test('every custom-field rule holds against the replay', async () => {
    const { answers, unused } = await replay(
      'fixtures/recorded/custom-fields.json',
      SCENARIOS['custom-fields'],
    );
    expect([answers, unused]).toEqual([CUSTOM_FIELD_CHECKS.map(({ name }) => name), []]);
  });

  test('a recording in which the tenant takes a NOT NULL custom field breaks that rule', async () => {
    const recording = JSON.parse(readFileSync('fixtures/recorded/custom-fields.json', 'utf8'));
    recording.exchanges.find(({ request }) => request.body?.fields?.[0]?.notNull).reply = {
      status: 200,
      body: [],
    };
    const path = join(newFolder(), 'changed.json');
    writeFileSync(path, JSON.stringify(recording));
    await expect(replay(path, SCENARIOS['custom-fields'])).rejects.toThrow('One was created.');
  });

  test('a request that was not recorded fails the replay, even if the caller swallows the error', async () => {
    const stray = ({ api }) => api.schema.describe('Deals').catch(() => undefined);
    await expect(replay('fixtures/recorded/reading.json', stray)).rejects.toThrow(
      /Unexpected request.*Deals/,
    );
  });
});

describe('recording', () => {
  const tenant = useTenant();
  const proxy = useFaultProxy(tenant);

  const variables = () => ({ SUPPA_BASE_URL: proxy.url, SUPPA_API_KEY: tenant.sandbox.token });
  const record = (args, env = variables()) => runMain(main, args, env);

  test('another tenant, with other data, is recorded without its words and replays as it is', async () => {
    await tenant.raw('data/Tasks/remove', {
      conditions: { operator: 'and', filters: [{ field: 'id', comparator: '<', value: 5 }] },
    });
    await tenant.raw('data/Tasks/update/5', {
      fields: {
        htmlDescription:
          '<p>Write to <a href="mailto:iryna@acme.example">Ірина</a>, 0671234567</p>',
      },
    });
    proxy.on(/Users/, async (request) => ({
      ...(await rewrites((rows) =>
        rows.map((row) => ({ ...row, echoed: request.headers.authorization })),
      )(request)),
      headers: { 'set-cookie': 'session=topsecret' },
    }));
    const out = newFolder();
    expect((await record(['--out', out, '--write', '--confirm'])).code).toBe(0);

    const saved = ['reading', 'writing']
      .map((name) => readFileSync(join(out, `${name}.json`), 'utf8'))
      .join();
    expect(saved).not.toMatch(
      /iryna|acme|Ірина|0671234567|Олена|Shevchuk|redirect loop|Development|Угоди|topsecret|eyJ|127\.0\.0\.1/,
    );
    expect((await expectReadingTrimmed(out)).source).toMatch(/other than the sandbox/);
    await expectWritingTrimmed(out);
  });

  test('without the opt-in it writes nothing to the tenant', async () => {
    const args = ['fixtures/record.ts', '--out', newFolder()];
    const { code } = await run(resolve('scripts/run.js'), args, {
      env: variables(),
      cwd: resolve('.'),
    });
    expect([code, tenant.writes()]).toEqual([0, []]);
  });

  test('it refuses to start with no tenant named, or with --write alone', async () => {
    expect([(await record([], {})).code, (await record(['--write'])).code, proxy.seen]).toEqual([
      2,
      2,
      [],
    ]);
  });
});

test('scrubbing keeps lengths and shapes', () => {
  holds(
    fc.property(fc.string({ unit: 'grapheme' }), (text) => scrubText(text).length === text.length),
  );
  const shape = (value) =>
    typeof value === 'string'
      ? value.length
      : value && typeof value === 'object'
        ? Object.values(value).map(shape)
        : value;
  const options = { isSchema: false, sent: new Set() };
  holds(
    fc.property(json, (value) => void expect(shape(scrub(value, options))).toEqual(shape(value))),
  );
  expect(scrubText('<p>Hi &amp; Привіт 42</p>')).toBe('<p>xx &amp; жжжжжж 00</p>');
});
