import { describe, expect, test } from '@jest/globals';
import { ids, titles, useTenant } from '../../../support/harness.js';

describe.each([[[]], [['search-ignored', 'like-no-comments', 'like-any-case', 'inner-joins']]])(
  'in the dialects %j',
  (dialects) => {
    const tenant = useTenant({ rows: 5, dialects });
    const found = async (search, entity_name = 'Deals') =>
      ids(await tenant.ok('search_records', { entity_name, search }));

    test('every word is found in fields that are not searchable, in any letter case', async () => {
      const [id] = await tenant.insert('Deals', { title: 'McDonald ПриватБанк', code: 'ZX_50%' });
      await tenant.insert('Deals', { title: 'McDonald', code: 'ZXA500' });
      for (const words of ['mcdonald приватбанк', 'zx_50%', 'ПРИВАТ zx'])
        expect(await found(words)).toEqual([id]);
      expect(await found('mcdonald nowhere')).toEqual([]);
    });

    test('HTML is matched by its visible text, and so are custom fields', async () => {
      const notes = '<p><strong>R&amp;D</strong> for O&#39;Hara via pAyPal-СерВіс</p>';
      const [id] = await tenant.insert('Deals', { title: 'Lab', notes });
      for (const words of ['r&d', "o'hara", 'paypal-сервіс'])
        expect(await found(words)).toEqual([id]);
      for (const words of ['strong', 'amp;']) expect(await found(words)).toEqual([]);

      const COMPANIES = { entity_name: 'Companies' };
      await tenant.applied('update_entity_options', {
        ...COMPANIES,
        options_json: { customFields: true },
        confirm: true,
      });
      const [record_id] = await tenant.insert('Companies', { name: 'Zebra', city: 'Ніжин' });
      await tenant.ok('add_custom_field', {
        ...COMPANIES,
        field_name: 'quarter',
        field_type: 'text',
        context_field: 'city',
        context_value: 'Ніжин',
      });
      tenant.clock.advance(120_000);
      const fields_json = { customFields: { quarter: 'Podil' } };
      await tenant.ok('update_record', { ...COMPANIES, record_id, fields_json, confirm: true });
      expect(await found('podil zebra', 'Companies')).toEqual([record_id]);
    });

    test('a search is paged and counted by what really matches', async () => {
      const titles = Array.from({ length: 60 }, (_, at) => ({
        title: at % 2 ? 'zebra fish' : 'zebr ebra',
      }));
      const made = (await tenant.insert('Tasks', ...titles)).filter((_, at) => at % 2);
      const page = { search: 'ZEBRA', order_by: 'id:asc', offset: 12, limit: 10 };
      expect(ids(await tenant.ok('search_tasks', page))).toEqual(made.slice(12, 22));
      expect(
        await tenant.ok('count_tasks', { search: 'zebra', group_by: 'project' }),
      ).toMatchObject([{ count: 30 }]);
    });

    test('a comment on a record is found, fetched and listed', async () => {
      await tenant.insert('DealsComments', { owner: { id: 2 }, content: '<p>Зебра approved</p>' });
      expect((await tenant.ok('search', { query: 'зебра' })).results).toMatchObject([
        { id: 'Deals:2', kind: 'comment' },
      ]);
      expect((await tenant.ok('fetch', { id: 'Deals:2' })).text).toContain('Зебра approved');
      const events = await tenant.ok('list_activity', { since: 'today', limit: 200 });
      expect(events).toContainEqual(expect.objectContaining({ id: 'Deals:2', event: 'commented' }));
    });
  },
);

describe('finding', () => {
  const tenant = useTenant({ rows: 5 });

  test("activity covers pages and the company's entities", async () => {
    await tenant.insert('Companies', { name: 'Fresh company' });
    await tenant.ok('create_page', { doc_id: 1, title: 'Fresh page' });
    expect(titles(await tenant.ok('list_activity', { since: 'today', limit: 200 }))).toEqual(
      expect.arrayContaining(['Fresh company', 'Fresh page']),
    );
  });

  test('the pages of an archived doc come last, and are marked', async () => {
    const [doc_id] = await tenant.insert('Docs', { title: 'Old', isArchived: true });
    const old = await tenant.ok('create_page', { doc_id, title: 'Zebra', markdown: 'Zebra zebra' });
    const current = await tenant.ok('create_page', {
      doc_id: 1,
      title: 'Zoo',
      markdown: 'One zebra, among others',
    });
    const marks = (hits) =>
      hits.map(({ id, archived }) => [String(id).replace('Pages:', ''), archived]);
    const expected = [
      [`${current.id}`, undefined],
      [`${old.id}`, true],
    ];
    expect(marks((await tenant.ok('search', { query: 'zebra' })).results)).toEqual(expected);
    expect(marks(await tenant.ok('search_docs', { query: 'zebra', scope: 'pages' }))).toEqual(
      expected,
    );
    expect((await tenant.ok('fetch', { id: `Pages:${old.id}` })).metadata.archived).toBe(true);
  });

  test('the blocks are read once, however many words are tried alone', async () => {
    async function blockReads(query) {
      tenant.requests.length = 0;
      await tenant.ok('search', { query });
      return tenant.requests.filter(({ path }) => path.includes('PageBlocks/search')).length;
    }
    expect(await blockReads('qqq www eee')).toBe(await blockReads('qqq'));
  });

  test('an integrator key is told that it cannot see tasks', async () => {
    const agent = await tenant.connect({ SUPPA_API_KEY: tenant.sandbox.integratorKey });
    for (const [name, args] of [
      ['search', { query: 'Safari' }],
      ['list_activity', { since: '-7d' }],
    ]) {
      const { notes } = await agent.call(name, args);
      expect(notes).toContain('An integrator key cannot see Tasks');
      expect(notes).not.toContain('Nothing in Tasks');
    }
  });

  test('a name in the dative gets a suggestion', async () => {
    const { message } = await tenant.fails('create_task', { title: 'A', assignee: 'Олені' });
    expect(message).toContain('"Олена Коваль"');
  });
});
