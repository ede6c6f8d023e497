import { describe, expect, test } from '@jest/globals';
import { MOST_NAMES_READ } from '../../../../src/domain/core/read/find-by-name.js';
import { useTenant } from '../../../support/harness.js';

describe.each([
  ['a small table', 30],
  ['a table too large to read whole', MOST_NAMES_READ.titles + 1],
])('in %s', (_name, rows) => {
  const tenant = useTenant({ rows });
  const load = (key_fields, content, more = {}) =>
    tenant.call('import_records', {
      entity_name: 'Deals',
      key_fields,
      content,
      confirm: true,
      ...more,
    });
  const deal = (id) => tenant.row('Deals', id, { title: true, code: true, probability: true });

  test('a key in another letter case updates its record, which keeps its spelling', async () => {
    const [id] = await tenant.insert('Deals', { title: 'Дніпро Агро' });
    const { value, notes } = await load('title', 'title;probability\nДНІПРО АГРО ;55');
    expect(value).toMatchObject({ created: 0, updated: 1 });
    expect(notes).toMatch(/letter case.*rows: 2/);
    expect(await deal(id)).toMatchObject({ title: 'Дніпро Агро', probability: 55 });
  });

  test('a record goes to the row that spells it exactly, and never to two rows', async () => {
    const [id] = await tenant.insert('Deals', { title: 'AB' }, { title: 'Cd' });
    const { value } = await load('title', 'title,probability\nab,1\nAB,2');
    expect([value.created, value.updated, (await deal(id)).probability]).toEqual([1, 1, 2]);
    const twice = await load('title', 'title,probability\ncd,1\nCD,2');
    expect(twice.value.error.message).toContain('same key as row 2');
  });

  test('a key that fits two records loosely is refused', async () => {
    await tenant.insert('Deals', { title: 'кава' }, { title: 'КАВА' });
    const { value } = await load('title', 'title,probability\nКава,1');
    expect([value.error.message, tenant.writes()]).toEqual([
      expect.stringContaining('matches several records'),
      [],
    ]);
  });

  test('a code that lost its zeros is a conflict, unless the mode says that it is no new one', async () => {
    const content = 'code,title,probability\n23,Нова,55';
    const { value } = await load('code', content, { confirm: false });
    expect(value.proposed_changes).toMatchObject({
      create: 0,
      update: 0,
      refusals: [{ row: 2, reason: expect.stringMatching(/leading zeros.*"023".*mode=update/) }],
    });
    expect((await load('code', content, { mode: 'create' })).value.skipped).toBe(1);
    expect(tenant.writes()).toEqual([]);
    expect((await load('code', content, { mode: 'update' })).value.updated).toBe(1);
    expect(await deal(23)).toMatchObject({ code: '023', probability: 55 });
  });

  test('a row that repeats another in every value is left out, and one that differs is refused', async () => {
    const { value } = await load('code', 'code,title\nN1,A\nN2,B\nN1,A');
    expect(value).toMatchObject({
      created: 2,
      left_out_rows: [{ rows: '4', reason: 'it repeats an earlier row' }],
    });
    const differing = await load('code', 'code,title\nN3,A\nN3,B');
    expect(differing.value.error.message).toContain('same key as row 2');
  });
});

describe('in a file', () => {
  const tenant = useTenant({ rows: 1 });
  const preview = async (entity_name, content, more = {}) =>
    (await tenant.ok('import_records', { entity_name, content, ...more })).proposed_changes;

  test('a row that is repeated can be the parent of another', async () => {
    const content = 'externalId,title,parent\n1,Child,Root\n2,Root,\n2,Root,';
    expect(await preview('Tasks', content, { key_fields: 'externalId' })).toMatchObject({
      create: 2,
      refused: 0,
      skipped: 1,
    });
  });

  test('the whole of a column settles its dates, and a file of rejects settles none', async () => {
    const start = `title,expectedClose\na,03/12/2026\n${'b,\n'.repeat(1500)}`;
    expect((await preview('Deals', `${start}c,25/12/2026`)).sample_new[0].new.expectedClose).toBe(
      '2026-12-03',
    );
    const rejects = 'title,expectedClose,import_error\na,03/12/2026,x\nb,12/26/2026,x';
    for (const content of [`${start}c,25/12/2026\nd,12/26/2026`, rejects])
      expect((await preview('Deals', content)).refusals).toMatchObject([
        { row: 2, reason: expect.stringContaining('date_order') },
      ]);
  });
});
