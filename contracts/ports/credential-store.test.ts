import { describe, expect, test } from '@jest/globals';
import { memoryCredentials } from '../../src/adapters/driven/memory/memory-credentials.js';

const [ONE, TWO] = ['http://127.0.0.1:1', 'http://127.0.0.1:2'];

describe.each([['memory', () => memoryCredentials()]])('CredentialStore: %s', (_name, make) => {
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
