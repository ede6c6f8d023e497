import { expect, test } from '@jest/globals';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { credentialFile } from '../../src/adapters/driven/home-files/credential-file.js';
import { useFaultProxy } from '../support/fault-proxy.js';
import { useTenant } from '../support/harness.js';
import { bin, childEnv, run, start, until, useFolders } from '../support/programs.js';
import { paste } from '../support/sign-in.js';

const tenant = useTenant({ now: () => new Date() });
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();

function shell(env = {}) {
  const cwd = newFolder();
  const suppa = (line, input = '') =>
    run(bin('suppa'), line.split(' '), { env: { SUPPA_MCP_DEBUG: '1', ...env }, cwd, input });
  return { suppa, cwd, home: join(cwd, '.suppa-mcp') };
}

test('--with-token takes what PowerShell pipes, and later commands need no settings', async () => {
  const { suppa } = shell();
  const input = Buffer.from(`\uFEFF${tenant.sandbox.token}\r\n`, 'utf16le');
  const login = await suppa(
    `login --tenant ${tenant.sandbox.url} --alias work --with-token`,
    input,
  );
  expect(login.json()).toMatchObject({ status: 'signed_in', user: 'Олена Коваль' });
  expect(login.stdout + login.stderr).not.toContain(tenant.sandbox.token);
  expect((await suppa('get-me')).json()).toMatchObject({ id: 1, tenant: 'work' });
  await suppa('logout');
  expect((await suppa('health-check')).code).toBe(1);
  expect(await suppa('login --with-token', '')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a token'),
  });
});

const onTerminal = spawnSync('script', ['--version']).status === 0 ? test : test.skip;

onTerminal('the hidden prompt takes a paste of several lines, and shows none of it', async () => {
  const tokens = await tenant.signIn();
  const { cwd, home } = shell();
  const command = `"${process.execPath}" "${bin('suppa')}" login --with-token`;
  const env = childEnv({ SUPPA_BASE_URL: tenant.sandbox.url }, cwd);
  const child = spawn('script', ['-qec', command, '/dev/null'], { cwd, env });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const closed = once(child, 'close');
  await until(() => screen.includes('Paste') || child.exitCode !== null);
  child.stdin.write(`${JSON.stringify(tokens, null, '\t').replaceAll('\n', '\r')}\r`);
  expect((await closed)[0]).toBe(0);
  expect(await credentialFile(home).read(tenant.sandbox.url)).toEqual(tokens);
  expect(screen).toContain('The refresh token was kept');
  expect(screen).not.toMatch(/eyJ|sandbox_refresh/);
});

test('the command shows the link, waits, and ends once the person has signed in', async () => {
  const child = start(bin('suppa'), ['login', '--tenant', tenant.sandbox.url], {
    cwd: newFolder(),
  });
  const exit = once(child, 'exit');
  const [line] = await once(createInterface({ input: child.stderr }), 'line');
  expect((await paste(line.split(' ').at(-1), tenant.sandbox.token)).page).toContain(
    'You are signed in',
  );
  expect((await exit)[0]).toBe(0);
});

test('with a key in the environment, the page does not say that the person is signed in', async () => {
  const agent = await tenant.connect({ SUPPA_MCP_HOME: newFolder() });
  const { page } = await paste((await agent.ok('login')).url, tenant.sandbox.tokenFor(2));
  expect(page).toContain('saved, but not in use');
  expect((await agent.ok('get_me')).id).toBe(1);
});

const expired = () => tenant.sandbox.tokenFor(1, new Date(0));

async function expectFiveToStaySignedIn(suppa, refreshToken) {
  const runs = await Promise.all([1, 2, 3, 4, 5].map(() => suppa('get-me')));
  runs.push(await suppa('get-me'));
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0, 0]);
  expect(proxy.count(/refresh/)).toBe(1);
  const tokens = [refreshToken, proxy.seen.at(-1).headers.authorization.slice(7)];
  for (const token of tokens) expect(JSON.stringify(runs)).not.toContain(token);
}

/** So that the other processes arrive while the first still waits for its reply. */
const slowRefresh = () =>
  proxy.on(/refresh/, async ({ forward }) => {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return forward();
  });

test('five processes share one single-use refresh token from the store', async () => {
  const { refreshToken } = await tenant.signIn();
  const { suppa, home } = shell({ SUPPA_BASE_URL: proxy.url });
  await credentialFile(home).write(proxy.url, { accessToken: expired(), refreshToken });
  slowRefresh();
  await expectFiveToStaySignedIn(suppa, refreshToken);
});

test('and one from SUPPA_REFRESH_TOKEN, with no keychain and no token in plain text on disk', async () => {
  const { refreshToken } = await tenant.signIn();
  const { suppa, home } = shell({
    SUPPA_BASE_URL: proxy.url,
    SUPPA_REFRESH_TOKEN: refreshToken,
    SUPPA_CREDENTIAL_STORE: '',
  });
  slowRefresh();
  await expectFiveToStaySignedIn(suppa, refreshToken);
  const [name] = readdirSync(join(home, 'renewed'));
  const { data } = JSON.parse(readFileSync(join(home, 'renewed', name), 'utf8'));
  expect(Buffer.from(data, 'base64').toString()).not.toContain('sandbox_refresh');
});
