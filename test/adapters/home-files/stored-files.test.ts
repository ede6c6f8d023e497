import { expect, test } from '@jest/globals';
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { credentialFile } from '../../../src/adapters/driven/home-files/credential-file.js';
import { sealedCredentials } from '../../../src/adapters/driven/home-files/sealed-credentials.js';
import { tenantFile } from '../../../src/adapters/driven/home-files/tenant-file.js';
import { Keychain } from '../../../src/adapters/driven/keychain/keychain.js';
import { fakeKeyring } from '../../support/fake-keyring.js';
import { useFolders } from '../../support/programs.js';

const newFolder = useFolders();
const tenant = { alias: 'робота', origin: 'http://127.0.0.1:9' };

test('version 1 of each format opens whole', async () => {
  const home = newFolder();
  for (const name of ['registry', 'credentials'])
    copyFileSync(`test/stored/${name}-v1.json`, join(home, `${name}.json`));
  const credential = { accessToken: 'made-up', refreshToken: 'made-up-too' };
  expect(await tenantFile(home).read()).toEqual({ tenants: [tenant], active: tenant.origin });
  expect(await credentialFile(home).read(tenant.origin)).toEqual(credential);
  const secrets = new Map([
    [tenant.origin, '{"version":1,"set":"s","parts":2}'],
    [`${tenant.origin} s 0`, '{"accessToken":"made-up",'],
    [`${tenant.origin} s 1`, '"refreshToken":"made-up-too"}'],
  ]);
  expect(await new Keychain('test', fakeKeyring(secrets)).read(tenant.origin)).toEqual(credential);
});

test.each([
  ['{"version":2}', 'has version 2'],
  ['{"version":1,"credentials":{"a":"top-secret', 'not JSON'],
  ['{"version":1}', 'damaged'],
])('%s is reported, and not overwritten', async (text, fault) => {
  const home = newFolder();
  writeFileSync(join(home, 'credentials.json'), text);
  const error = await credentialFile(home)
    .write(tenant.origin, { accessToken: 'a' })
    .catch((thrown) => thrown);
  expect(error.message).toContain(fault);
  expect(error.message).not.toContain('top-secret');
  expect(readFileSync(join(home, 'credentials.json'), 'utf8')).toBe(text);
});

(process.platform === 'win32' ? test.skip : test)(
  'only the owner can read the credential file',
  async () => {
    const home = join(newFolder(), 'new');
    await credentialFile(home).write(tenant.origin, { accessToken: 'a' });
    expect(
      [home, join(home, 'credentials.json')].map((path) => statSync(path).mode & 0o777),
    ).toEqual([0o700, 0o600]);
  },
);

test.each(['iv', 'tag', 'data'])(
  'a renewed token with a damaged %s names its file',
  async (key) => {
    const home = newFolder();
    const store = sealedCredentials(home, 'secret');
    await store.write(tenant.origin, { accessToken: 'a' });
    const path = join(home, 'renewed', readdirSync(join(home, 'renewed'))[0]);
    writeFileSync(
      path,
      JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), [key]: 'AAAA' }),
    );
    await expect(store.read(tenant.origin)).rejects.toMatchObject({
      code: 'invalid_setting',
      message: `${path} cannot be used: its content is damaged.`,
    });
  },
);
