import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { createSuppa } from '../../../../src/main/create-suppa.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { ids, useTenant } from '../../../support/harness.js';
import { bin, run, useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 120 });
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();

const YES = { confirm: true };
const DEALS = { entity_name: 'Deals' };
const range = (length) => Array.from({ length }, (_, at) => at + 1);
const upTo = (value) => ({ ...DEALS, filters_json: { field: 'id', comparator: '<=', value } });
const watching = (task_id, user) => ({
  task_id,
  fields_json: { watchers: { add: [user] } },
  ...YES,
});
const watchersOf = async (id) =>
  ids((await tenant.row('Tasks', id, { watchers: { id: true } })).watchers).sort();
const change = (id, fields) => tenant.raw(`data/Deals/update/${id}`, { fields });
const tagsOf = async (id) => ids((await tenant.row('Deals', id, { tags: { id: true } })).tags);

/** Holds the first matching request until `letGo`. */
function holdFirst(pattern) {
  const held = {};
  const free = new Promise((resolve) => (held.letGo = resolve));
  held.arrived = new Promise((resolve) =>
    proxy.on(pattern, async ({ forward }) => (resolve(), await free, forward()), 1),
  );
  return held;
}

/** Runs `edit` just before the first update passes. */
const beforeFirstUpdate = (edit) =>
  proxy.on(/\/update\//, async ({ forward }) => (await edit(), forward()), 1);

describe('calls on one thing take turns', () => {
  test('five parallel updates each keep their watcher', async () => {
    await Promise.all(range(5).map((user) => tenant.ok('update_task', watching(2, user))));
    expect(await watchersOf(2)).toEqual(range(5));
  });

  test('also from several processes that share a home', async () => {
    const slow = async ({ forward }) => (await sleep(150), forward());
    proxy.on(/\/update\//, slow);
    const place = { env: { ...tenant.variables(), SUPPA_BASE_URL: proxy.url }, cwd: newFolder() };
    await Promise.all(
      range(3).map((user) =>
        run(bin('suppa'), ['update-task', '--args', JSON.stringify(watching(2, user))], place),
      ),
    );
    expect(await watchersOf(2)).toEqual(expect.arrayContaining(range(3)));
  });

  test('so do merges, form edits and edits of one block', async () => {
    const each = (name, argsOf) =>
      Promise.all(['a', 'b', 'c'].map((key) => tenant.ok(name, { ...argsOf(key), ...YES })));
    await each('update_record', (key) => ({
      ...DEALS,
      record_id: 1,
      merge: true,
      fields_json: { meta: { [key]: 1 } },
    }));
    await each('add_field_to_form', (key) => ({ form_id: 1, field_name: key, field_type: 'text' }));
    await each('update_block', (key) => ({ block_id: 1, properties_json: { [key]: 1 } }));
    const all = { a: 1, b: 1, c: 1 };
    expect((await tenant.row('Deals', 1, { meta: true })).meta).toMatchObject(all);
    expect((await tenant.row('PageBlocks', 1, { properties: true })).properties).toMatchObject(all);
    const { data } = await tenant.row('Forms', 1, { data: true });
    expect(data.formShema.map(({ name }) => name)).toEqual(
      expect.arrayContaining(Object.keys(all)),
    );
  });

  test('a preview and a call on another record do not wait, and a waiting call can be cancelled', async () => {
    const agent = await proxy.connect();
    const held = holdFirst(/update\/2/);
    const first = agent.ok('update_task', watching(2, 1));
    await held.arrived;
    await agent.ok('update_task', watching(3, 1));
    await agent.ok('update_task', { ...watching(2, 2), confirm: false });
    const suppa = createSuppa({ env: { ...tenant.variables(), SUPPA_BASE_URL: proxy.url } });
    await expect(
      suppa.call('update_task', watching(2, 5), { signal: AbortSignal.timeout(50) }),
    ).rejects.toMatchObject({ code: 'cancelled' });
    held.letGo();
    await first;
    expect(await watchersOf(2)).not.toContain(5);
  });

  test('nobody waits while a person thinks', async () => {
    const person = async () => (
      await tenant.ok('update_task', { task_id: 2, title: 'Meanwhile', ...YES }),
      { action: 'accept', content: { approve: true } }
    );
    await (
      await tenant.connect({ SUPPA_CONFIRM: 'person' }, { person })
    ).ok('update_task', watching(2, 5));
    expect(await watchersOf(2)).toContain(5);
  });

  test('an import that is cancelled and repeated makes its rows once', async () => {
    const agent = await proxy.connect();
    const file = {
      ...DEALS,
      content: 'code,title\nN-1,a\nN-2,b',
      key_fields: 'code',
      dry_run: false,
    };
    const [held, cancel] = [holdFirst(/insert/), new AbortController()];
    const first = agent
      .call('import_records', file, { signal: cancel.signal })
      .catch(() => undefined);
    await held.arrived;
    cancel.abort();
    await first;
    const second = agent.ok('import_records', file);
    await sleep(50);
    held.letGo();
    expect(await second).toMatchObject({ created: 2, unchanged: 0 });
    expect(tenant.writes()).toHaveLength(1);
  });
});

describe('a batch', () => {
  test("keeps a colleague's edit to a row that it has not reached, and so does its undo", async () => {
    const [ours, theirs] = await tenant.insert('Tags', { name: 'Ours' }, { name: 'Theirs' });
    beforeFirstUpdate(() => change(100, { tags: [{ id: theirs }] }));
    const agent = await proxy.connect();
    await agent.applied('update_records', {
      ...upTo(110),
      fields_json: { tags: { add: [ours] } },
      ...YES,
    });
    expect(await tagsOf(100)).toEqual([theirs, ours]);
    beforeFirstUpdate(() => change(1, { tags: [{ id: theirs }] }));
    expect(await agent.applied('undo', YES)).toMatchObject({
      undone: false,
      reverted: 109,
      conflicts: [{ id: 1 }],
    });
    expect([await tagsOf(1), await tagsOf(100)]).toEqual([[theirs], [theirs]]);
  });

  test('reports a row that no longer matches, and does not write it', async () => {
    const filters_json = { field: 'title', comparator: '!=', value: 'Out' };
    beforeFirstUpdate(() => change(100, { title: 'Out' }));
    const answer = await (
      await proxy.connect()
    ).applied('update_records', { ...DEALS, filters_json, fields_json: { code: 'X' }, ...YES });
    expect(answer).toMatchObject({
      updated: 119,
      failures: [{ ids: [100], reason: expect.stringContaining('no longer') }],
    });
    expect((await tenant.row('Deals', 100, { code: true })).code).not.toBe('X');
  });

  test.each([
    [{}, undefined, 8],
    [{ SUPPA_PARALLEL_WRITES: '3' }, undefined, 3],
    [{}, answers(429), 1],
    [{}, answers(400, { message: '25P02' }), 1],
  ])('with %j runs as many side by side as it may (case %#)', async (settings, fault, expected) => {
    let [now, most] = [0, 0];
    if (fault) proxy.on(/\/update\//, fault, 1);
    proxy.on(/\/update\//, async ({ path, forward }) => {
      now += 1;
      // Past the requests that were under way when the fault came.
      const isCounted = Number(path.split('/').at(-1)) > 16;
      if (isCounted) most = Math.max(most, now);
      // On a busy machine the others may take a while to arrive.
      for (let waits = 0; isCounted && most < expected && waits < 200; waits += 1) await sleep(10);
      await sleep(expected > 1 ? 40 : 2);
      now -= 1;
      return forward();
    });
    const answer = await (
      await proxy.connect(settings)
    ).applied('update_records', { ...upTo(32), fields_json: { code: 'X' }, ...YES });
    expect([answer.updated, most]).toEqual([32, expected]);
  });

  test('waits out a rate limit that names no time', async () => {
    beforeFirstUpdate(() => proxy.on(/search/, answers(429), 6));
    proxy.on(/update\/20$/, answers(429), 6);
    const answer = await (
      await proxy.connect()
    ).applied('update_records', { ...upTo(90), fields_json: { code: 'X' }, ...YES });
    expect(answer).toMatchObject({ updated: 90, failed: 0 });
  });
});

describe('reports are true', () => {
  const file = { ...DEALS, content: 'code,title\nN-1,a\nN-2,b', dry_run: false };
  const appliedThen504 = async ({ forward }) => (await forward(), { status: 504 });

  test('after a 504 a keyed import finds its rows, and undo takes them back', async () => {
    proxy.on(/insert/, appliedThen504);
    const agent = await proxy.connect();
    expect(await agent.ok('import_records', { ...file, key_fields: 'code' })).toMatchObject({
      created: 2,
    });
    expect(await agent.ok('undo', YES)).toMatchObject({ undone: true, deleted: 2 });
  });

  test.each([
    [{}, appliedThen504],
    [{ key_fields: 'code' }, answers(504)],
  ])(
    'with %j it names the rows in doubt, and undo does not call itself done',
    async (keys, fault) => {
      proxy.on(/insert/, fault);
      const agent = await proxy.connect();
      expect(await agent.fails('import_records', { ...file, ...keys })).toMatchObject({
        code: 'outcome_unknown',
        message: expect.stringContaining('In doubt: rows 2-3'),
      });
      expect(await agent.ok('undo', YES)).toMatchObject({
        undone: false,
        may_remain: [expect.stringContaining('never answered')],
      });
    },
  );

  test.each([
    ['a spoilt line', (lines) => lines.with(3, '{"event":"int')],
    ['a lost line', (lines) => lines.toSpliced(1, 1)],
    ['a lost end', (lines) => lines.slice(0, 9)],
  ])('undo of a journal with %s says that something may remain', async (_damage, damage) => {
    await tenant.applied('update_records', { ...upTo(20), fields_json: { code: 'X' }, ...YES });
    const folder = join(process.env.SUPPA_MCP_HOME, 'journal');
    const path = join(folder, readdirSync(folder)[0]);
    writeFileSync(path, damage(readFileSync(path, 'utf8').split('\n')).join('\n'));
    expect(await tenant.ok('undo', YES)).toMatchObject({
      undone: false,
      may_remain: expect.arrayContaining([expect.stringContaining('damaged')]),
    });
  });

  test('a change that is still being written is not undone', async () => {
    const agent = await proxy.connect();
    const held = holdFirst(/update\/2/);
    const writing = agent.ok('update_task', watching(2, 5));
    await held.arrived;
    expect((await agent.fails('undo', YES)).message).toContain('still being written');
    held.letGo();
    await writing;
  });

  test('no write follows an audit line that could not be written', async () => {
    const log = join(newFolder(), 'audit.jsonl');
    beforeFirstUpdate(() => (rmSync(log), mkdirSync(log)));
    const agent = await proxy.connect({ SUPPA_AUDIT_LOG: log, SUPPA_PARALLEL_WRITES: '1' });
    expect(
      (await agent.fails('update_records', { ...upTo(5), fields_json: { code: 'X' }, ...YES }))
        .message,
    ).toContain('1 of 5 rows written');
  });

  (existsSync('/dev/full') ? test : test.skip)(
    'nor is the first one sent to a log that takes nothing',
    async () => {
      const log = join(newFolder(), 'audit.jsonl');
      symlinkSync('/dev/full', log);
      expect(
        (
          await (
            await tenant.connect({ SUPPA_AUDIT_LOG: log })
          ).fails('update_task', watching(2, 5))
        ).code,
      ).toBe('invalid_setting');
      expect(tenant.writes()).toEqual([]);
    },
  );
});
