import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant();
const newFolder = useFolders();

test.each([
  ['laptops and badges', 'Onboarding', /Laptop Badge/],
  ['ЗУСТРІЧІ', 'Скрипт дзвінка', /зустріч/],
  ['з’ясувати потреби', 'Скрипт дзвінка', /потребу/],
  ['дзвінки', 'Скрипт дзвінка', /дзвінок/],
  ['Мельника', 'Onboarding', /Мельник/],
])('%j finds the page %s', async (query, title, snippet) => {
  const [best] = await tenant.ok('search_docs', { query, scope: 'pages' });
  expect(best).toMatchObject({
    id: expect.any(Number),
    title,
    snippet: expect.stringMatching(snippet),
  });
});

test('deleted blocks are not found', async () => {
  expect(await tenant.ok('search_docs', { query: 'switched', scope: 'pages' })).toEqual([]);
});

test("the manual and the user's own folder need no tenant", async () => {
  const SUPPA_DOCS_DIR = newFolder();
  writeFileSync(join(SUPPA_DOCS_DIR, 'hr.md'), '# Кадри\n\nВступ.\n\n## Відпустка\n\nДві заяви.\n');
  const agent = await tenant.connect({ SUPPA_DOCS_DIR, SUPPA_API_KEY: undefined });
  const { value, notes } = await agent.call('search_docs', { query: 'відпустки' });
  expect([value[0], notes]).toMatchObject([
    { scope: 'local', id: 'hr.md', title: 'Відпустка' },
    expect.stringContaining('pages was not searched'),
  ]);
  expect((await agent.ok('search_docs', { query: 'keychain', scope: 'manual' }))[0].id).toMatch(
    /\.md$/,
  );
  expect((await tenant.fails('search_docs', { query: 'x', scope: 'local' })).message).toContain(
    'SUPPA_DOCS_DIR',
  );
});

describe.each([
  [[], 4],
  [['limit-refused'], 20],
  [['page-cap'], 70],
])('among 40 pages, with the dialects %j', (dialects, mostRequests) => {
  const large = useTenant({ pages: 40, dialects });

  test('a word on the last page is found', async () => {
    const [best] = await large.ok('search_docs', { query: 'ref40', scope: 'pages' });
    expect([best.title, best.doc]).toEqual(['Minutes 40', { id: 3, title: 'Archive' }]);
    expect(large.requests.length).toBeLessThanOrEqual(mostRequests);
  });
});
