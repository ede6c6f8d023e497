import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const mention = (id, name) =>
  `<a class="mention-user" id="mention-${id}" data-id="${id}">@${name}</a>&nbsp;`;

test('a comment is escaped, signed, and mentions people by id or by id and name', async () => {
  tenant.clock.advance(1000);
  const made = await tenant.ok('add_comment', {
    task_id: 1,
    content: '<5 items $& more',
    mention_ids: '2,3:<b>Аня',
  });
  expect(made.content).toBe(
    `<p>${mention(2, 'Taras Shevchuk')}${mention(3, '&lt;b&gt;Аня')}&lt;5 items $&amp; more</p>`,
  );
  expect(tenant.writes()[0].body.fields[0]).toMatchObject({ owner: { id: 1 }, user: { id: 1 } });
  expect((await tenant.ok('get_comments', { task_id: 1 }))[0]).toEqual(made);

  const taras = await tenant.connect({ SUPPA_API_KEY: tenant.sandbox.tokenFor(2) });
  expect((await taras.ok('my_work')).mentions[0].id).toBe(made.id);
});

test('comments on another entity say that their table is assumed', async () => {
  const record = { entity_name: 'Deals', record_id: 2 };
  expect((await tenant.call('add_comment', { ...record, content: 'Дзвінок' })).notes).toMatch(
    /DealsComments.*assumed/,
  );
  expect(await tenant.ok('get_comments', record)).toMatchObject([
    { content: '<p>Дзвінок</p>', user: { id: 1 } },
  ]);
});

test.each([
  [{ task_id: 9999 }, 'not_found'],
  [{ task_id: 1, mention_ids: '9999' }, 'not_found'],
  [{ task_id: 1, mention_ids: 'Taras' }, 'invalid_argument'],
  [{ task_id: 1, content: '<script>x()</script>' }, 'invalid_argument'],
  [{ task_id: 1, entity_name: 'Deals', record_id: 1 }, 'invalid_argument'],
  [{}, 'invalid_argument'],
  [{ entity_name: 'Companies', record_id: 1 }, 'unknown_entity'],
])('%j fails as %s and writes nothing', async (args, code) => {
  expect((await tenant.fails('add_comment', { content: 'x', ...args })).code).toBe(code);
  expect(tenant.writes()).toEqual([]);
});

test('a person is mentioned once, inside the first paragraph', async () => {
  const args = { task_id: 1, content: '<p class="x">Hi</p>', mention_ids: '2,2' };
  expect((await tenant.ok('add_comment', args)).content).toBe(
    `<p class="x">${mention(2, 'Taras Shevchuk')}Hi</p>`,
  );
});

test("a mention's snippet is not cut inside an emoji", async () => {
  tenant.clock.advance(1000);
  const start = '@Олена Коваль ';
  const filler = 'я'.repeat(299 - start.length);
  await tenant.ok('add_comment', { task_id: 1, content: `${filler}👍`, mention_ids: '1' });
  expect((await tenant.ok('my_work')).mentions[0].text).toBe(`${start}${filler}…`);
});
