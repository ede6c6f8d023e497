import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const CHANNELS = [
  { id: '171', name: 'Web', deleted: false },
  { id: '172', name: 'Shop', deleted: false },
];

test.each([
  { entity: 'zakaz' },
  { entity: 'Замовлення' },
  { entity_id: 'd52b7f90-48ac-4e13-b7d6-2c9e0a6f4b85' },
])('%j names an entity', async (args) => {
  expect(await tenant.ok('read_v1_entity_props', args)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'first_name', maxLength: 80 }),
      expect.objectContaining({ name: 'sales_channels', enumId: '17' }),
    ]),
  );
});

test.each([{ enum: 17 }, { enum_id: '17' }, { enum: 'канали продажу' }])(
  '%j names an enum',
  async (args) => {
    expect(await tenant.ok('read_v1_enum', args)).toEqual(CHANNELS);
  },
);

test.each([
  ['read_v1_enum', { enum: 'Colours' }, 'not_found', 'no enum "Colours"'],
  ['read_v1_entity_props', { entity: 'Ships' }, 'not_found', 'no entity "Ships"'],
  ['read_v1_enum', { enum: 17, enum_id: 18 }, 'invalid_argument', 'both are given'],
  ['read_v1_enum', {}, 'invalid_argument', 'enum_id is required'],
])('%s refuses %j', async (name, args, code, cause) => {
  expect(await tenant.fails(name, args)).toMatchObject({
    code,
    message: expect.stringContaining(cause),
  });
});

test("a person's token wins over the key, and travels in its own header alone", async () => {
  const token = tenant.sandbox.v1Token;
  const agent = await tenant.connect({ SUPPA_V1_API_KEY: 'stale', SUPPA_V1_ACCESS_TOKEN: token });
  expect(await agent.ok('read_v1_enum', { enum_id: 17 })).toEqual(CHANNELS);
  expect(
    tenant.requests.map(({ headers }) => [
      headers['x-access-token'],
      headers.authorization,
      headers.cookie,
    ]),
  ).toEqual([[token, undefined, undefined]]);
});

test("a wrong person's token is named, though the key is right", async () => {
  const agent = await tenant.connect({ SUPPA_V1_ACCESS_TOKEN: 'expired' });
  expect(await agent.fails('read_v1_entities')).toMatchObject({
    code: 'unauthorized',
    next: expect.stringContaining('SUPPA_V1_ACCESS_TOKEN'),
  });
});
