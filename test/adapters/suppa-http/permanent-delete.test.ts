import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { finalUrl } from '../../../src/adapters/driven/suppa-http/final-url.js';
import { defineOperation } from '../../../src/index.js';
import { answers, useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';
import { holds } from '../../support/seeded.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const ORIGIN = 'http://127.0.0.1:9';
const urlFor = (entity) => finalUrl(ORIGIN, '/api/core/data/{entity}/remove', { entity });

const SNEAKY = [
  'Tasks/delete?',
  'Tasks/delete#',
  'Tasks/DELETE/',
  'Tasks\\delete',
  'Tasks%2Fdelete%3F',
  'Tasks%252F%2564elete',
  'Tasks/./delete;x',
  'Tasks／ｄｅｌｅｔｅ',
  'delete/delete',
  'delete/../Tasks/delete',
  '..',
];

test.each(SNEAKY)(
  'the client refuses the entity %j from an operation that checks nothing',
  async (entity) => {
    const careless = defineOperation({
      name: 'careless',
      summary: 'x',
      toolset: 'test',
      effect: 'delete',
      input: {},
      plan: async () => ({
        target: { entity, id: 1, title: null },
        proposed: null,
        current: null,
        async *steps() {
          return yield { kind: 'remove', entity, ids: [1] };
        },
      }),
    });
    const agent = await tenant.connect({}, { operations: [careless] });
    expect((await agent.fails('careless')).code).toBe('refused_by_policy');
    expect(
      (await tenant.fails('delete_record', { entity_name: entity, record_id: 1, confirm: true }))
        .code,
    ).toBe('invalid_argument');
    expect(tenant.requests).toEqual([]);
  },
);

test('the route itself is refused, whatever the entity is called', () => {
  for (const entity of ['Tasks', 'data', 'schema', 'Delete']) {
    expect(() => finalUrl(ORIGIN, '/api/core/data/{entity}/delete', { entity })).toThrow(
      'REFUSED BY POLICY',
    );
  }
});

test.each(['DeleteRequests', 'Delete', 'to_delete', 'Угоди'])(
  'an entity named %s has its routes',
  (entity) => {
    expect(decodeURI(urlFor(entity).pathname)).toBe(`/api/core/data/${entity}/remove`);
  },
);

test('no mix of encodings gets the delete route past the client', () => {
  const encodeAll = (text) =>
    [...text].map((char) => `%${char.charCodeAt(0).toString(16)}`).join('');
  const disguise = fc.constantFrom(
    (c) => c,
    (c) => c.toUpperCase(),
    encodeAll,
    (c) => encodeAll(encodeAll(c)),
  );
  holds(
    fc.property(
      fc.array(disguise, { minLength: 8, maxLength: 8 }),
      fc.constantFrom('?', '#', '/', ';'),
      (ways, end) => {
        const entity = 'Tasks' + [...`/delete${end}`].map((char, at) => ways[at](char)).join('');
        expect(() => urlFor(entity)).toThrow('REFUSED BY POLICY');
      },
    ),
  );
});

test('a redirect to it is not followed', async () => {
  proxy.on(/remove/, answers(307, '', { location: '/api/core/data/Deals/delete' }));
  const agent = await proxy.connect();
  expect(
    (await agent.fails('delete_record', { entity_name: 'Deals', record_id: 1, confirm: true }))
      .code,
  ).toBe('bad_reply');
  expect(proxy.count(/delete/)).toBe(0);
});
