import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { tenantFile } from '../../../../src/adapters/driven/home-files/tenant-file.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';
import { paste } from '../../../support/sign-in.js';

const tenant = useTenant();
const newFolder = useFolders();

function homeWith(entries) {
  const home = newFolder();
  writeFileSync(join(home, 'tenants.json'), JSON.stringify(entries));
  return home;
}

test.each([
  ['host', (base_url) => ({ [new URL(base_url).host]: { alias: 'work', base_url } })],
  ['alias', (base_url) => ({ work: { host: new URL(base_url).host, base_url } })],
])('a tenant filed under its %s is signed in to by its alias', async (_key, entriesFor) => {
  const { url, token } = tenant.sandbox;
  const home = homeWith(entriesFor(url));
  const agent = await tenant.connect({
    SUPPA_BASE_URL: undefined,
    SUPPA_API_KEY: undefined,
    SUPPA_MCP_HOME: home,
  });
  const login = await agent.ok('login', { tenant: 'Work' });
  expect(login.origin).toBe(url);
  await paste(login.url, token);
  expect(await agent.ok('get_me')).toMatchObject({ id: 1, tenant: 'work' });
  expect(readFileSync(join(home, 'tenants.json'), 'utf8')).toBe(JSON.stringify(entriesFor(url)));
});

test('no alias changes its meaning, and no unsafe address is taken over', async () => {
  const entry = (host, alias, scheme = 'https') => [
    host,
    { alias, base_url: `${scheme}://${host}` },
  ];
  const registry = tenantFile(
    homeWith(
      Object.fromEntries([
        entry('work.one.invalid', 'work'),
        entry('named.invalid', 'theirs'),
        entry('unnamed.invalid', 'short'),
        entry('twin.one.invalid', undefined),
        entry('twin.two.invalid', 'twin'),
        entry('odd.invalid', 'elsewhere.invalid'),
        entry('plain.invalid', 'plain', 'http'),
      ]),
    ),
  );
  await registry.activate({ alias: 'work', origin: 'https://named.invalid' });
  await registry.activate({ alias: 'unnamed.invalid', origin: 'https://unnamed.invalid' });
  expect((await registry.read()).tenants.map(({ alias, origin }) => `${alias} ${origin}`)).toEqual([
    'work https://named.invalid',
    'short https://unnamed.invalid',
    'work.one.invalid https://work.one.invalid',
    'twin https://twin.one.invalid',
    'twin.two.invalid https://twin.two.invalid',
    'odd.invalid https://odd.invalid',
  ]);
});
