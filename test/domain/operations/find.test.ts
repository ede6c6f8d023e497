import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { useTenant } from '../../support/harness.js';

const tenant = useTenant();

test('search finds a task and a comment, fetch reads them, and activity lists them', async () => {
  const { id } = await tenant.ok('create_task', { title: 'Quokka plan' });
  await tenant.ok('add_comment', { task_id: id, content: '<p>Feed the <b>quokka</b></p>' });
  const { value, notes } = await tenant.call('search', { query: 'quokka' });
  expect(notes).toBe('');
  expect(value.results.map(({ kind }) => kind).sort()).toEqual(['comment', 'task']);
  expect(value.results[0]).toMatchObject({
    id: `Tasks:${id}`,
    url: `${tenant.sandbox.url}/entity/Tasks`,
  });
  expect((await tenant.ok('fetch', { id: `T-${1000 + id}` })).text).toContain(
    'Feed the **quokka**',
  );
  const events = await tenant.ok('list_activity', { since: 'today', person: 'me' });
  expect(
    events
      .filter((one) => one.id === `Tasks:${id}`)
      .map(({ event }) => event)
      .sort(),
  ).toEqual(['commented', 'created']);
});

test('a hidden entity is not searched', async () => {
  const query = (await tenant.row('Deals', 1, { title: true })).title;
  expect((await tenant.call('search', { query })).text).toContain('Deals:1');
  const agent = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Deals' });
  expect((await agent.call('search', { query })).text).not.toContain('Deals:');
});

test('a pattern in the profile makes links and reads them back', async () => {
  const folder = join(process.env.SUPPA_MCP_HOME, 'profiles');
  const file = join(folder, `${new URL(tenant.sandbox.url).host.replace(':', '_')}.json`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, JSON.stringify({ version: 1, links: { page: '/wiki?p={id}' } }));
  const url = `${tenant.sandbox.url}/wiki?p=1`;
  const { value } = await tenant.call('fetch', { id: url });
  rmSync(file);
  expect(value).toMatchObject({
    id: 'Pages:1',
    url,
    text: (await tenant.call('read_page', { page_id: 1 })).text,
  });
});

test.each([
  ['reassign all tasks of a person', 'update_tasks'],
  ['watchers', 'get_task'],
  ['погодження', 'get_task'],
])('find_tools leads from "%s" to %s', async (query, name) => {
  const agent = await tenant.connect({ SUPPA_TOOLSETS: 'compact' });
  expect((await agent.ok('find_tools', { query })).map((tool) => tool.name)).toContain(name);
});
