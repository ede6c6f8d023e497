import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { createSuppa } from '../../../../src/main/create-suppa.js';
import { answers, dropsReply, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';
import { CLEAN, EXPECTED, importedInto, saverIn } from '../../../support/imported-deals.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 5 });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const saved = saverIn(folder);
const imported = () => importedInto(tenant);
const DEALS = { entity_name: 'Deals' };
const APPLY = { ...DEALS, dry_run: false };

test('with keys, a second run writes only what changed, and an empty cell clears only on request', async () => {
  const run = (content, more) =>
    tenant.ok('import_records', { ...APPLY, content, key_fields: 'code', ...more });
  await run(CLEAN);
  tenant.requests.length = 0;
  expect(await run(CLEAN)).toMatchObject({ created: 0, updated: 0, unchanged: 2 });
  expect(tenant.writes()).toEqual([]);
  expect(await run('code,amount,title\n007,,Нова\n009,1,Third')).toMatchObject({
    created: 1,
    updated: 1,
  });
  expect((await imported())[0].slice(1, 3)).toEqual(['Нова', 1250.5]);
  await run('code,amount\n007,', { clear_empty: true });
  expect((await imported())[0][2]).toBeNull();
  expect(
    (
      await tenant.fails('import_records', {
        ...APPLY,
        content: 'code,title\n1,a\n1,b',
        key_fields: 'code',
      })
    ).message,
  ).toContain('same key as row 2');
  await tenant.ok('undo', { confirm: true });
  await tenant.ok('undo', { confirm: true });
  expect(await imported()).toEqual(EXPECTED);
});

test('custom fields are columns like any other', async () => {
  const args = { entity_name: 'Companies', dry_run: false, key_fields: 'name' };
  await tenant.ok('import_records', { ...args, content: 'name,city,District\nНова,Київ,Поділ' });
  expect(
    await tenant.ok('import_records', {
      ...args,
      content: '[{"name":"Нова","customFields":{"district":"Оболонь"}}]',
    }),
  ).toMatchObject({ updated: 1 });
  const id = await tenant.idOf('Companies', 'name', 'Нова');
  expect(
    (await tenant.row('Companies', id, { customFields: { district: true } })).customFields.district,
  ).toBe('Оболонь');
});

test('titles in a large table are looked up in batches', async () => {
  const names = Array.from({ length: 1600 }, (_, at) => `Фірма ${at}`);
  const made = await tenant.insert('Companies', ...names.map((name) => ({ name })));
  await tenant.ok('import_records', {
    ...APPLY,
    content: `title,company\n${names
      .slice(0, 600)
      .map((name) => `x,${name.toLowerCase()}`)
      .join('\n')}`,
  });
  expect(tenant.requests.filter(({ path }) => path.includes('data/Companies')).length).toBeLessThan(
    15,
  );
  expect((await tenant.row('Deals', 605, { company: { id: true } })).company.id).toBe(made[599]);
});

test('rows that the tenant refuses go to a rejects file, which imports once it is mended', async () => {
  const file_path = saved('фірми.csv', 'name;taxId\nA;\nB;04127700\nC;\n=D;04127701\nE;');
  const args = { entity_name: 'Companies', dry_run: false };
  const result = await tenant.ok('import_records', { ...args, file_path });
  expect(result).toMatchObject({
    created: 3,
    failed: 2,
    rejects_file: file_path.replace('.csv', '.rejects.csv'),
  });
  const text = readFileSync(result.rejects_file, 'utf8');
  expect(text).toMatch(
    /^\uFEFFname;taxId;import_error\r\nB;04127700;.*Row 3.*taxId.*\r\n'=D;04127701;.*Row 5/,
  );
  expect(
    await tenant.ok('import_records', {
      ...args,
      file_path: saved('b.csv', text.replaceAll(';0412', ';9999')),
    }),
  ).toMatchObject({ created: 2 });
  expect(await tenant.idOf('Companies', 'name', '=D')).toBeGreaterThan(0);
});

const MANY = {
  ...APPLY,
  key_fields: 'code',
  content: `code,title\n${Array.from({ length: 1200 }, (_, at) => `K${at},Row ${at}`).join('\n')}`,
};

test('after a lost reply and a failed look-up it says how far it got, and a rerun makes no duplicates', async () => {
  const agent = await proxy.connect();
  proxy.on(/insert/, ({ forward }) => forward(), 1);
  proxy.on(/insert/, (request) => (proxy.on(/search/, answers(403), 1), dropsReply(request)), 1);
  expect(await agent.fails('import_records', MANY)).toMatchObject({
    code: 'outcome_unknown',
    message: expect.stringContaining('500 of 1200'),
  });
  expect(await agent.ok('import_records', MANY)).toMatchObject({ created: 200, unchanged: 1000 });
});

test('a tenant that keeps part of a refused batch gets no second try', async () => {
  proxy.on(
    /insert/,
    ({ body, forward }) => forward({ ...body, fields: body.fields.slice(0, 3) }).then(answers(400)),
    1,
  );
  expect((await (await proxy.connect()).fails('import_records', MANY)).code).toBe(
    'outcome_unknown',
  );
  expect(await imported()).toHaveLength(3);
});

test('cancelling lets the request under way finish, and says how far it got', async () => {
  const controller = new AbortController();
  proxy.on(/insert/, ({ forward }) => (controller.abort(), forward()));
  const suppa = createSuppa({ env: { ...tenant.variables(), SUPPA_BASE_URL: proxy.url } });
  await expect(
    suppa.call('import_records', MANY, { signal: controller.signal }),
  ).rejects.toMatchObject({ code: 'cancelled', message: expect.stringContaining('500 of 1200') });
  expect(await imported()).toHaveLength(500);
});

test('progress reaches the host, and the import is undone as a whole', async () => {
  const seen = [];
  await tenant.agent.call('import_records', MANY, {
    onprogress: (progress) => seen.push(progress),
  });
  expect(seen.at(-1)).toMatchObject({ progress: 2400, total: 2400 });
  expect(await tenant.applied('undo', { confirm: true })).toMatchObject({ deleted: 1200 });
  expect(await imported()).toEqual([]);
});

test('the policy judges what the file would really do', async () => {
  const args = { ...APPLY, key_fields: 'id', content: 'id,title\n1,a\n2,b' };
  const onlyCreates = await tenant.connect({ SUPPA_WRITABLE_ENTITIES: 'Deals.create' });
  expect((await onlyCreates.fails('import_records', args)).message).toContain(
    'SUPPA_WRITABLE_ENTITIES',
  );
  expect(
    (await (await tenant.connect({ SUPPA_MAX_BATCH_WRITES: '1' })).fails('import_records', args))
      .message,
  ).toContain('SUPPA_MAX_BATCH_WRITES');
  expect(tenant.writes()).toEqual([]);
  expect(await onlyCreates.ok('import_records', { ...APPLY, content: CLEAN })).toMatchObject({
    created: 2,
  });
});
