import { beforeEach, describe, expect, test } from '@jest/globals';
import { createContainer } from '../../src/container/container.js';
import { TOKENS } from '../../src/container/tokens.js';
import { where } from '../../src/domain/platform/filters.js';
import { parseSettings } from '../../src/settings/settings.js';
import { spyOn } from '../../test/support/api-spy.js';
import { titles, useTenant } from '../../test/support/harness.js';

const tenant = useTenant({ rows: 0 });
const http = () => createContainer(parseSettings(tenant.variables())).get(TOKENS.api);
const ALL = { limit: 100, offset: 0 };

describe.each([
  ['http', http],
  ['spy', () => spyOn(http(), [])],
])('SuppaApi: %s', (_name, make) => {
  const open = (signal = undefined) =>
    make().open({
      tenant: { alias: 't', origin: tenant.sandbox.url },
      signal,
      note: () => undefined,
    });
  let api, a, b;
  const read = async (query = {}, window = ALL) =>
    titles(
      await api.records.search(
        'Deals',
        { fields: { title: true }, order: [{ field: 'id', order: 'asc' }], ...query },
        window,
      ),
    );

  beforeEach(async () => {
    api = await open();
    const rows = [
      { title: 'a', amount: 1 },
      { title: 'b', amount: 1 },
      { title: 'c', amount: 2 },
    ];
    [a, b] = await api.records.insert('Deals', rows, { title: true });
  });

  test('opening sends nothing, and an identity reveals no token', async () => {
    tenant.requests.length = 0;
    const identity = await (await open()).identify();
    expect([identity.kind, tenant.requests]).toEqual(['user', []]);
    expect(tenant.sandbox.token).not.toContain(identity.key);
  });

  test('an insert gives its rows in order, with their ids and nothing unasked', () => {
    expect([a, b]).toEqual([
      { id: expect.any(Number), title: 'a' },
      { id: expect.any(Number), title: 'b' },
    ]);
  });

  test('search obeys filters and the window', async () => {
    expect(await read({ filters: [where('amount', '=', 1)] })).toEqual(['a', 'b']);
    expect(await read({}, { limit: 1, offset: 2 })).toEqual(['c']);
  });

  test('counts are numbers, in total and by group', async () => {
    expect(await api.records.count('Deals', { filters: [where('amount', '=', 1)] })).toBe(2);
    expect(
      await api.records.countGroups(
        'Deals',
        { groupBy: ['amount'], fields: { amount: true } },
        ALL,
      ),
    ).toEqual([
      { values: { amount: 1 }, count: 2 },
      { values: { amount: 2 }, count: 1 },
    ]);
  });

  test('an update changes one row, and fails for a missing one', async () => {
    await api.records.update('Deals', a.id, { title: 'z' });
    expect(await read()).toEqual(['z', 'b', 'c']);
    await expect(api.records.update('Deals', 9999, { title: 'z' })).rejects.toMatchObject({
      code: 'not_found',
    });
  });

  test('remove is undone by restore, and with no ids touches nothing', async () => {
    await api.records.remove('Deals', []);
    await api.records.remove('Deals', [b.id]);
    expect([await read(), await read({ deletedScope: 'deleted' })]).toEqual([['a', 'c'], ['b']]);
    await api.records.restore('Deals', [b.id]);
    expect(await read()).toEqual(['a', 'b', 'c']);
  });

  test('a copy is a new row', async () => {
    expect((await api.records.copy('Deals', a.id, { files: false, relations: false })).id).not.toBe(
      a.id,
    );
    expect(await read()).toEqual(['a', 'b', 'c', 'a']);
  });

  test('schemas name their title field and parts, and a wrong name has its own code', async () => {
    expect(await api.schema.describe('Deals')).toMatchObject({
      titleField: 'title',
      title: { uk: 'Угоди' },
    });
    expect(await api.schema.listEntities()).toContainEqual(
      expect.objectContaining({ name: 'DealsItems', parent: 'Deals' }),
    );
    await expect(api.schema.describe('Nope')).rejects.toMatchObject({ code: 'unknown_entity' });
    await expect(read({ fields: { nope: true } })).rejects.toMatchObject({ code: 'unknown_field' });
  });

  test('a cancelled call writes nothing', async () => {
    const cancelled = await open(AbortSignal.abort());
    await expect(cancelled.records.remove('Deals', [a.id])).rejects.toMatchObject({
      code: 'cancelled',
    });
    expect(await read()).toHaveLength(3);
  });
});
