import { describe, expect, test } from '@jest/globals';
import { credentialFile } from '../../src/adapters/driven/home-files/credential-file.js';
import { sealedCredentials } from '../../src/adapters/driven/home-files/sealed-credentials.js';
import { Keychain } from '../../src/adapters/driven/keychain/keychain.js';
import { memoryCredentials } from '../../src/adapters/driven/memory/memory-credentials.js';
import { fakeKeyring } from '../../test/support/fake-keyring.js';
import { useFolders } from '../../test/support/programs.js';

const [ONE, TWO] = ['http://127.0.0.1:1', 'http://127.0.0.1:2'];

const newFolder = useFolders();

describe.each([
  ['memory', () => memoryCredentials()],
  ['file', () => credentialFile(newFolder())],
  ['sealed file', () => sealedCredentials(newFolder(), 'secret')],
  ['keychain', () => new Keychain('test', fakeKeyring())],
])('CredentialStore: %s', (_name, make) => {
  test('gives a credential back for its own origin alone', async () => {
    const store = make();
    const credential = { accessToken: 'a'.repeat(5000), refreshToken: 'r'.repeat(2000) };
    await store.write(ONE, credential);
    expect([await store.read(ONE), await store.read(TWO)]).toEqual([credential, undefined]);
  });

  test('a write replaces the whole credential', async () => {
    const store = make();
    await store.write(ONE, { accessToken: 'a'.repeat(5000), refreshToken: 'r' });
    await store.write(ONE, { accessToken: 'b' });
    expect(await store.read(ONE)).toEqual({ accessToken: 'b' });
  });

  test('removes one origin, and does not mind removing it twice', async () => {
    const store = make();
    await Promise.all([
      store.write(ONE, { accessToken: 'a' }),
      store.write(TWO, { accessToken: 'b' }),
    ]);
    await store.remove(ONE);
    await store.remove(ONE);
    expect([await store.read(ONE), await store.read(TWO)]).toEqual([
      undefined,
      { accessToken: 'b' },
    ]);
  });
});
