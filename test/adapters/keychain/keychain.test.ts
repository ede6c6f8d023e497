import { expect, jest, test } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Keychain } from '../../../src/adapters/driven/keychain/keychain.js';
import { fakeKeyring } from '../../support/fake-keyring.js';
import { useFolders } from '../../support/programs.js';

const newFolder = useFolders();
const ORIGIN = 'http://127.0.0.1:9';
const long = (letter) => ({ accessToken: letter.repeat(3000), refreshToken: letter });

test('replaced and removed credentials leave nothing behind', async () => {
  const secrets = new Map();
  const keychain = new Keychain('test', fakeKeyring(secrets));
  await keychain.write(ORIGIN, long('a'));
  await keychain.write(ORIGIN, { accessToken: 'b' });
  expect(secrets.size).toBe(2);
  await keychain.remove(ORIGIN);
  expect(secrets.size).toBe(0);
});

test('a reader sees the old credential or the new, wherever a write overtakes it', async () => {
  for (let overtakeAt = 1; overtakeAt <= 5; overtakeAt += 1) {
    const open = fakeKeyring();
    const writer = new Keychain('test', open);
    await writer.write(ORIGIN, long('a'));
    let reads = 0;
    const reader = new Keychain('test', async (service, account) => {
      if (++reads === overtakeAt) await writer.write(ORIGIN, long('b'));
      return open(service, account);
    });
    expect(await reader.read(ORIGIN)).toEqual(long('b'));
  }
});

test('a keychain that never answers is an error', async () => {
  const keychain = new Keychain('test', () => new Promise(() => undefined), 10);
  await expect(keychain.read(ORIGIN)).rejects.toMatchObject({
    message: expect.stringContaining('no answer'),
    next: expect.stringContaining('SUPPA_CREDENTIAL_STORE=file'),
  });
});

test('the timeout holds although the native library takes over onabort', async () => {
  const getPassword = (signal) => new Promise(() => (signal.onabort = () => undefined));
  const keychain = new Keychain('test', async () => ({ getPassword }), 10);
  await expect(keychain.read(ORIGIN)).rejects.toThrow('no answer in 0.01 seconds');
});

(process.platform === 'linux' ? test : test.skip)('a silent D-Bus is an error too', async () => {
  const path = join(newFolder(), 'bus');
  const bus = createServer((socket) => socket.resume()).listen(path);
  const hungUp = once(bus, 'connection').then(([socket]) => once(socket, 'close'));
  const environment = jest.replaceProperty(process, 'env', {
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${path}`,
  });
  try {
    await expect(new Keychain('test', undefined, 2000).read(ORIGIN)).rejects.toThrow(
      'no answer in 2 seconds',
    );
    await hungUp;
  } finally {
    environment.restore();
    bus.close();
  }
});
