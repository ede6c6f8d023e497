import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import readExcelFile from 'read-excel-file/node';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 120, directReads: true });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const DEALS = { entity_name: 'Deals' };
const exported = (name, args = {}, agent = tenant) =>
  agent.ok('export_records', { ...DEALS, output_path: join(folder(), name), ...args });

test('CSV has a byte-order mark, readable relations, and no live formula', async () => {
  const [twin] = await tenant.insert('Companies', { name: 'Twin' }, { name: 'Twin' });
  await tenant.insert(
    'Deals',
    { title: '=1+1', amount: 1.5, company: { id: twin } },
    { title: 'Кава', company: { id: 4 } },
  );
  const { path, rows } = await exported('a.csv', {
    fields: 'title,amount,company,company.city',
    filters_json: { field: 'id', comparator: '>', value: 120 },
    delimiter: ';',
  });
  expect(rows).toBe(2);
  expect(readFileSync(path, 'utf8')).toBe(
    `\uFEFFtitle;amount;company;company.city\r\n'=1+1;1,5;Twin (#${twin});\r\nКава;;Дніпро Агро;Дніпро\r\n`,
  );
});

describe.each([
  ['a.csv', {}],
  ['semicolons.csv', { delimiter: ';' }],
  ['a.tsv', {}],
  ['a.xlsx', {}],
  ['a.jsonl', {}],
])('%s', (name, options) => {
  const reimported = (entity_name, { path }) =>
    tenant.ok('import_records', {
      entity_name,
      file_path: path,
      key_fields: 'id',
      clear_empty: true,
      dry_run: false,
    });

  test.each(['Deals', 'Tasks', 'Companies'])(
    'of %s imports back unchanged',
    async (entity_name) => {
      await tenant.insert('Companies', {
        name: 'Нова',
        city: 'Київ',
        customFields: { district: 'Поділ' },
      });
      const file = await exported(name, { entity_name, ...options });
      expect(await reimported(entity_name, file)).toMatchObject({
        created: 0,
        updated: 0,
        unchanged: file.rows,
        failed: 0,
      });
    },
  );

  test('keeps any text, in a value and in the title of a related record', async () => {
    const piece = fc.constantFrom(
      '=',
      "'",
      '"',
      ';',
      ',',
      '\t',
      '\n',
      '\r\n',
      ' ',
      '-',
      'Ї',
      '007',
      '(#1)',
      '#',
      '😀',
      '_x0041_',
      '<b>',
      '[',
      '{',
    );
    const text = fc
      .array(piece, { minLength: 1, maxLength: 5 })
      .map((pieces) => pieces.join(''))
      .filter((one) => one.trim() !== '');
    const texts = fc.sample(text, { seed: 20270120, numRuns: 150 });
    const companies = await tenant.insert('Companies', ...texts.map((one) => ({ name: one })));
    await tenant.insert(
      'Deals',
      ...texts.map((title, at) => ({
        title,
        notes: title,
        meta: at % 2 ? title : { title },
        company: { id: companies[at] },
      })),
    );
    expect(await reimported('Deals', await exported(name, options))).toMatchObject({
      updated: 0,
      unchanged: 270,
    });
  });
});

describe('a workbook', () => {
  test.each([
    ['Europe/Kyiv', '2027-01-20T10:00:00.123Z', new Date('2027-01-20T12:00:00.123Z')],
    ['Europe/Kyiv', '2027-07-20T21:00:00.000Z', new Date('2027-07-21T00:00:00.000Z')],
    ['Europe/Kyiv', '2026-10-24T23:59:59.999Z', new Date('2026-10-25T02:59:59.999Z')],
    ['Europe/Kyiv', '2026-10-25T00:30:00.000Z', '2026-10-25T03:30:00.000+03:00'],
    ['Europe/Kyiv', '2026-10-25T01:30:00.000Z', '2026-10-25T03:30:00.000+02:00'],
    ['Europe/Kyiv', '2027-03-28T01:00:00.000Z', new Date('2027-03-28T04:00:00.000Z')],
    ['America/New_York', '2027-01-20T00:00:00.000Z', new Date('2027-01-19T19:00:00.000Z')],
    ['UTC', '1899-05-01T10:00:00.000Z', '1899-05-01T10:00:00.000Z'],
  ])('in %s has %s as %j, which imports back', async (SUPPA_TZ, deadline, cell) => {
    const agent = await tenant.connect({ SUPPA_TZ });
    const [id] = await tenant.insert('Tasks', { title: 'a', deadline });
    const filters_json = { field: 'id', comparator: '=', value: id };
    const entity_name = 'Tasks';
    const args = { entity_name, fields: 'id,deadline', filters_json };
    const { path } = await exported('a.xlsx', args, agent);
    const [, written] = (await readExcelFile(path))[0].data[1];
    // This second reader cuts a fraction where ours rounds it.
    if (cell instanceof Date) expect(Math.abs(Number(written) - Number(cell))).toBeLessThan(2);
    else expect(written).toBe(cell);
    expect(
      await agent.ok('import_records', { entity_name, file_path: path, key_fields: 'id' }),
    ).toMatchObject({ proposed_changes: { unchanged: 1 } });
  });

  test('has a frozen header, and columns that fit their values up to a limit', async () => {
    await tenant.insert('Deals', { title: 'я'.repeat(30), notes: 'я'.repeat(500) });
    const { path } = await exported('a.xlsx', {
      fields: 'id,title,notes,createdAt',
      filters_json: { field: 'id', comparator: '>', value: 120 },
    });
    const xml = strFromU8(unzipSync(readFileSync(path))['xl/worksheets/sheet1.xml']);
    expect(xml).toMatch(/<pane ySplit="1"[^>]*state="frozen"/);
    expect(xml.match(/(?<= width=")\d+/g)).toEqual(['12', '33', '60', '26']);
  });
});

test('no row is lost to a tenant that caps its pages, or to a delete on the way', async () => {
  proxy.on(/Deals\/search/, async ({ body, forward }) => {
    if (body.fields.id === '#count') return forward();
    const reply = await forward({ ...body, limit: 7 });
    await tenant.raw('data/Deals/remove', {
      conditions: {
        operator: 'and',
        filters: [{ field: 'id', comparator: '=', value: reply.body[0]?.id ?? 0 }],
      },
    });
    return reply;
  });
  expect((await exported('a.jsonl', { fields: 'title' }, await proxy.connect())).rows).toBe(120);
});

test.each(['a.csv', 'a.xlsx'])('a failure on the way leaves no %s', async (name) => {
  proxy.on(/Deals\/search/, ({ forward }) => forward(), 1);
  proxy.on(/Deals\/search/, answers(403));
  const output = folder();
  expect(
    (
      await (
        await proxy.connect()
      ).fails('export_records', { ...DEALS, output_path: join(output, name) })
    ).code,
  ).toBe('forbidden');
  expect(readdirSync(output)).toEqual([]);
});

test('a denied entity is exported as ids alone, which import back', async () => {
  const agent = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Companies' });
  const { path } = await exported('a.csv', {}, agent);
  expect(readFileSync(path, 'utf8')).not.toContain(',Дніпро Агро,');
  expect(
    (await agent.ok('import_records', { ...DEALS, file_path: path, key_fields: 'id' }))
      .proposed_changes.unchanged,
  ).toBe(120);
  expect(
    (
      await agent.fails('export_records', {
        ...DEALS,
        output_path: folder(),
        fields: 'company.city',
      })
    ).code,
  ).toBe('refused_by_policy');
});

test('with titles, a workbook is in SUPPA_LANG, and still imports back unchanged', async () => {
  const agent = await tenant.connect({ SUPPA_LANG: 'uk' });
  const output_path = join(folder(), 'угоди.xlsx');
  await agent.ok('export_records', { entity_name: 'Deals', output_path, titles: true });
  const [header, first] = (await readExcelFile(output_path))[0].data;
  expect(strFromU8(unzipSync(readFileSync(output_path))['xl/styles.xml'])).toContain('#,##0.00');
  expect(first[header.indexOf('Етап')]).toBe('Пропозиція');
  const back = { entity_name: 'Deals', file_path: output_path, key_fields: 'id', dry_run: false };
  expect(await agent.applied('import_records', back)).toMatchObject({ unchanged: 120, failed: 0 });
});
