import { once } from 'node:events';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { AuditFile } from '../../../../src/adapters/driven/home-files/audit-file.js';
import { dropsReply, useFaultProxy } from '../../../support/fault-proxy.js';
import { NOW, useTenant } from '../../../support/harness.js';
import { bin, jsonLines, run, start, useFolders } from '../../../support/programs.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const DEAL = { entity_name: 'Deals', record_id: 1 };
const RENAME = { ...DEAL, fields_json: { title: 'Таємниця' }, confirm: true };

test('each attempted write is one line, with no value in it', async () => {
  const log = join(folder(), 'audit.jsonl');
  const agent = await proxy.connect({ SUPPA_AUDIT_LOG: log, SUPPA_ENABLE_DELETE: 'false' });
  await agent.ok('update_record', { ...RENAME, confirm: false });
  await agent.ok('update_record', RENAME);
  const { id } = await agent.ok('create_task', { title: 'Таємниця' });
  await agent.fails('update_record', { ...RENAME, fields_json: { probability: 500 } });
  await agent.fails('delete_record', DEAL);
  proxy.on(/update/, dropsReply);
  await agent.fails('update_record', { ...RENAME, fields_json: { title: 'Таємниця 2' } });
  const lines = jsonLines(log);
  expect(lines[0]).toEqual({
    version: 1,
    time: NOW,
    tenant: proxy.url,
    user: expect.stringMatching(/\d/),
    operation: 'update_record',
    action: 'update',
    entity: 'Deals',
    ids: [1],
    outcome: 'done',
  });
  expect(lines.slice(1).map((line) => [line.action, line.entity, line.ids, line.outcome])).toEqual([
    ['insert', 'Tasks', [id], 'done'],
    ['update', 'Deals', [1], 'tenant_refused'],
    ['call', 'Deals', [], 'refused_by_policy'],
    ['update', 'Deals', [1], 'outcome_unknown'],
  ]);
  expect(readFileSync(log, 'utf8')).not.toContain('Таємниця');
});

test('a log that cannot be written stops the write', async () => {
  const error = await (
    await tenant.connect({ SUPPA_AUDIT_LOG: folder() })
  ).fails('update_record', RENAME);
  expect(error.next).toContain('SUPPA_AUDIT_LOG');
  expect(tenant.writes()).toEqual([]);
});

test('writers that share a log lose no line when it rotates', async () => {
  const home = folder();
  const write = async (writer) => {
    const log = new AuditFile(join(home, 'a.jsonl'), { log: () => undefined }, 2000);
    for (let at = 0; at < 40; at += 1) await (await log.begin({ user: writer }))('done', [at]);
  };
  await Promise.all(['a', 'b', 'c'].map(write));
  const files = readdirSync(home).filter((name) => /jsonl(\.\d)?$/.test(name));
  expect(files.length).toBeGreaterThan(2);
  expect(files.flatMap((name) => jsonLines(join(home, name)))).toHaveLength(120);
});

test('after a kill in the middle of a write, the log and the journal still tell of it', async () => {
  const cwd = folder();
  const env = { ...tenant.variables(), SUPPA_BASE_URL: proxy.url, SUPPA_MCP_HOME: cwd };
  const suppa = (...args) => run(bin('suppa'), args, { env, cwd });
  const { title } = await tenant.row('Deals', 1, { title: true });
  const flags = [
    '--entity-name',
    'Deals',
    '--record-id',
    '1',
    '--fields-json',
    '{"title":"x"}',
    '--confirm',
  ];
  const child = start(bin('suppa'), ['update-record', ...flags], { env, cwd });
  proxy.on(/update/, ({ forward }) => forward().then(() => void child.kill('SIGKILL')), 1);
  await once(child, 'exit');
  // The dead process's locks would have to grow stale first.
  for (const lock of readdirSync(join(cwd, 'locks'))) utimesSync(join(cwd, 'locks', lock), 0, 0);

  expect((await suppa('list-changes')).json()).toMatchObject([
    { operation: 'update_record', outcome_unknown: true },
  ]);
  expect((await suppa('undo', '--confirm')).json()).toMatchObject({ undone: false, reverted: 1 });
  expect((await tenant.row('Deals', 1, { title: true })).title).toBe(title);
  await Promise.all([1, 2, 3].map(() => suppa('create-task', '--title', 'x')));
  expect(jsonLines(join(cwd, 'audit.jsonl')).map(({ outcome }) => outcome)).toEqual([
    'outcome_unknown',
    'done',
    'done',
    'done',
    'done',
  ]);
});
