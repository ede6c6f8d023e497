import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { readEnvironment } from '../../src/settings/environment.js';
import { parseSettings } from '../../src/settings/settings.js';
import { useFolders } from '../support/programs.js';

const newFolder = useFolders();
const [HERE, THERE] = ['http://127.0.0.1:1', 'http://127.0.0.1:2'];

async function settingsOf(environment, dotEnv = undefined) {
  const folder = newFolder();
  if (dotEnv) writeFileSync(join(folder, '.env'), dotEnv);
  return parseSettings(await readEnvironment(environment, folder));
}

test('empty values and unfilled placeholders are unset', async () => {
  const settings = await settingsOf({
    SUPPA_TZ: ' ',
    SUPPA_API_KEY: '${user_config.key}',
    SUPPA_TOKEN: 'Bearer abc',
  });
  expect(settings).toMatchObject({ SUPPA_TZ: 'Europe/Kyiv', SUPPA_API_KEY: 'abc' });
});

test.each([
  ['https://Acme.example/tasks/5?x=1', 'https://acme.example'],
  ['acme.example', 'https://acme.example'],
  ['localhost:4300', 'http://localhost:4300'],
])('the base URL %s is %s', async (SUPPA_BASE_URL, origin) => {
  expect((await settingsOf({ SUPPA_BASE_URL })).SUPPA_BASE_URL).toBe(origin);
});

test.each([
  ['SUPPA_BASE_URL', 'http://acme.example'],
  ['SUPPA_BASE_URL', 'https://user:secret@acme.example'],
  ['SUPPA_API_KEY', 'two secret words'],
  ['SUPPA_TZ', 'Kyiv'],
  ['SUPPA_MODE', 'read-only'],
  ['SUPPA_MAX_RECORDS', '1e3'],
  ['SUPPA_ENABLE_DELETE', 'nope'],
  ['SUPPA_DENIED_ENTITIES', 'Pay*'],
])('%s=%s is an error that names the variable and no secret', async (name, value) => {
  const error = await settingsOf({ [name]: value }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'invalid_setting', message: expect.stringContaining(name) });
  expect(JSON.stringify(error)).not.toContain('secret');
});

test.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['Notepad', (text) => Buffer.from(`\uFEFF${text}`)],
  ['PowerShell', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('a .env saved as %s is read', async (_name, encode) => {
  const settings = await settingsOf({}, encode(`SUPPA_BASE_URL=${HERE}\r\nSUPPA_TOKEN="abc"\r\n`));
  expect(settings).toMatchObject({ SUPPA_BASE_URL: HERE, SUPPA_API_KEY: 'abc' });
});

test("a .env in a legacy code page is refused, unless it is another program's", async () => {
  const file = (line) => Buffer.from(`# \xca\xe8\xbf\xe2\n${line}\n`, 'latin1');
  expect(await settingsOf({}, file('DB_HOST=x'))).toEqual(await settingsOf({}, ''));
  await expect(settingsOf({}, file('SUPPA_LANG=uk'))).rejects.toThrow('not UTF-8');
});

test('a .env loosens nothing, and redirects no key', async () => {
  const real = { SUPPA_MODE: 'readonly', SUPPA_BASE_URL: HERE, SUPPA_TOKEN: 'real' };
  const file = `SUPPA_MODE=admin\nSUPPA_BASE_URL=${THERE}\nSUPPA_API_KEY=other`;
  expect(await settingsOf(real, file)).toMatchObject({
    SUPPA_MODE: 'readonly',
    SUPPA_BASE_URL: HERE,
    SUPPA_API_KEY: 'real',
  });
  await expect(settingsOf({ SUPPA_TOKEN: 'real' }, file)).rejects.toThrow('may not redirect');
});

test('a folder named .env is passed over', async () => {
  const folder = newFolder();
  mkdirSync(join(folder, '.env'));
  expect(await readEnvironment({}, folder)).toEqual({});
});

test("a .env's key does not follow the environment to another tenant", async () => {
  const file = `SUPPA_BASE_URL=${THERE}\nSUPPA_API_KEY=key\nSUPPA_REFRESH_TOKEN=refresh`;
  const keysAt = async (SUPPA_BASE_URL, dotEnv) => {
    const settings = await settingsOf({ SUPPA_BASE_URL }, dotEnv);
    return [settings.SUPPA_API_KEY, settings.SUPPA_REFRESH_TOKEN];
  };
  expect(await keysAt(HERE, file)).toEqual([undefined, undefined]);
  expect(await keysAt(`${THERE}/`, file)).toEqual(['key', 'refresh']);
  expect(await keysAt(HERE, 'SUPPA_API_KEY=key')).toEqual(['key', undefined]);
});

(process.platform === 'win32' ? test.skip : test)('an unreadable .env is named', async () => {
  const folder = newFolder();
  symlinkSync('.env', join(folder, '.env'));
  await expect(readEnvironment({}, folder)).rejects.toMatchObject({
    code: 'invalid_setting',
    message: expect.stringContaining('.env cannot be read'),
  });
});

test('each token variable takes its own token from a line of cookies', () => {
  const line = 'refreshToken=second; accessToken=first';
  expect(parseSettings({ SUPPA_API_KEY: line, SUPPA_REFRESH_TOKEN: line })).toMatchObject({
    SUPPA_API_KEY: 'first',
    SUPPA_REFRESH_TOKEN: 'second',
  });
});
