import { expect, test } from '@jest/globals';
import { memoryCredentials } from '../../../../src/adapters/driven/memory/memory-credentials.js';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const deals = { entity_name: 'Deals' };
const fetches = () => tenant.requests.filter(({ path }) => path.endsWith('/schema/Deals')).length;

test('a schema is fetched once until it expires, or until refresh', async () => {
  await tenant.ok('describe_entity', deals);
  tenant.clock.advance(299_000);
  await tenant.ok('search_records', deals);
  expect(fetches()).toBe(1);
  tenant.clock.advance(1000);
  await tenant.ok('search_records', deals);
  expect(fetches()).toBe(2);
  await tenant.ok('describe_entity', { ...deals, refresh: true });
  expect(fetches()).toBe(3);
});

test('a field or an entity made since is found', async () => {
  await Promise.all([tenant.ok('describe_entity', deals), tenant.ok('list_entities')]);
  await tenant.raw('builder/Deals/add-fields', [{ name: 'region', type: 'text', options: {} }]);
  await tenant.raw('builder/create-entity', {
    name: 'Vehicles',
    title: {},
    options: {},
    fields: [],
  });
  expect(
    await tenant.ok('create_record', { ...deals, fields_json: { title: 'x', region: 'Захід' } }),
  ).toMatchObject({ region: 'Захід' });
  expect(await tenant.ok('list_entities', { search: 'vehic' })).toMatchObject([
    { name: 'Vehicles' },
  ]);
});

test("one caller is never served another's schema", async () => {
  const { url, token, tokenFor } = tenant.sandbox;
  const credentials = memoryCredentials({ [url]: { accessToken: token } });
  const agent = await tenant.connect({ SUPPA_API_KEY: undefined }, { ports: { credentials } });
  await agent.ok('describe_entity', deals);
  await credentials.write(url, { accessToken: tokenFor(2) });
  await agent.ok('describe_entity', deals);
  expect(fetches()).toBe(2);
});
