import { expect, test } from '@jest/globals';
import { answers, useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const RESTORE = ['restore_record', { entity_name: 'Tasks', record_id: 15, confirm: true }];
const ignoresScope = ({ body: { deletedScope, ...body }, forward }) => forward(body);

test('a 404 on a route that is not documented says that it is unconfirmed', async () => {
  proxy.on(/restore/, answers(404));
  expect(await (await proxy.connect()).fails(...RESTORE)).toMatchObject({
    code: 'unconfirmed',
    message: expect.stringContaining('unconfirmed'),
  });
});

test('a restore that the tenant accepts and ignores is not called done', async () => {
  proxy.on(/restore/, answers(200, { affected: 1 }));
  expect((await (await proxy.connect()).fails(...RESTORE)).code).toBe('unconfirmed');
});

test('live rows are never passed off as deleted ones', async () => {
  proxy.on(/select|search/, ignoresScope);
  const agent = await proxy.connect();
  expect(
    (await agent.fails('search_records', { entity_name: 'Tasks', deleted_scope: 'deleted' })).code,
  ).toBe('unconfirmed');
  expect(
    (await agent.call('search_records', { entity_name: 'Tasks', deleted_scope: 'all' })).notes,
  ).toContain('assumed');
});

test('a record can be restored on a tenant that does not show deleted rows', async () => {
  proxy.on(/select|search/, ignoresScope);
  const { value, notes } = await (await proxy.connect()).call(...RESTORE);
  expect(value).toEqual({ id: 15, title: 'Old sitemap draft', restored: true });
  expect(notes).toContain('could not be read before');
});
