import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect as dial } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { generate } from 'selfsigned';
import { useTenant } from '../support/harness.js';
import { bin, run, useFolders } from '../support/programs.js';

const tenant = useTenant({ now: () => new Date() });
const cwd = useFolders()();
const caFile = join(cwd, 'ca.pem');
const sockets = [];
let tunnels, onTunnel, front, proxy, team, seenByTeam;

const portOf = (server) => server.address().port;
function splice(socket, port) {
  const upstream = dial(port, '127.0.0.1');
  for (const end of [socket, upstream]) sockets.push(end.on('error', () => undefined));
  socket.pipe(upstream).pipe(socket);
}

// The sandbox behind a certificate that nobody trusts, and a proxy that wants a password.
beforeAll(async () => {
  const extensions = [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }] }];
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'test' }], {
    extensions,
    keySize: 2048,
    algorithm: 'sha256',
  });
  writeFileSync(caFile, cert);
  front = createTlsServer({ key, cert }, (socket) =>
    splice(socket, new URL(tenant.sandbox.url).port),
  );
  team = createHttpsServer({ key, cert }, ({ url, headers }, reply) => {
    seenByTeam.push([url, headers.authorization]);
    if (url === '/moved') return reply.writeHead(307, { location: '/mcp' }).end();
    return reply
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end('data: {"jsonrpc":"2.0","id":1,"result":{"from":"команда"}}\n\n');
  });
  proxy = createServer().on('connect', (request, socket) => {
    tunnels.push(request);
    sockets.push(socket.on('error', () => undefined));
    onTunnel(request, socket);
  });
  await Promise.all(
    [front, proxy, team].map((server) => once(server.listen(0, '127.0.0.1'), 'listening')),
  );
});
beforeEach(() => {
  tunnels = [];
  seenByTeam = [];
  onTunnel = ({ url, headers }, socket) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:hunter2')}`)
      return socket.end('HTTP/1.1 407 Who\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    return splice(socket, url.split(':')[1]);
  };
});
afterAll(() => {
  for (const socket of sockets) socket.destroy();
  for (const server of [front, proxy, team]) server.close();
});

async function suppa(line, variables = {}, input = '') {
  const env = {
    SUPPA_BASE_URL: `https://localhost:${portOf(front)}`,
    SUPPA_API_KEY: tenant.sandbox.token,
    SUPPA_RETRY_COUNT: '0',
    NODE_EXTRA_CA_CERTS: caFile,
    HTTPS_PROXY: `http://me:hunter2@127.0.0.1:${portOf(proxy)}`,
    ...variables,
  };
  const result = await run(bin('suppa'), line.split(' '), { env, cwd, input });
  expect(result.stdout + result.stderr).not.toMatch(/hunter2|eyJ/);
  return result;
}

test('calls, renewals and the registry go through HTTPS_PROXY, which sees no token', async () => {
  const { refreshToken } = await tenant.signIn();
  const diagnosis = await suppa('diagnostics', {
    SUPPA_API_KEY: '',
    SUPPA_REFRESH_TOKEN: refreshToken,
  });
  expect(diagnosis.json()).toMatchObject({ passed: true, proxy: `127.0.0.1:${portOf(proxy)}` });
  await suppa('version', {
    SUPPA_MCP_NO_UPDATE_CHECK: '',
    npm_config_registry: `https://localhost:${portOf(front)}`,
  });
  expect(tenant.requests.map(({ path }) => path)).toEqual([
    '/api/auth/accounts/refresh-token',
    '/api/core/schema',
    '/suppa-mcp-2',
  ]);
  expect(tunnels.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test('a proxy typed without a scheme works, and NO_PROXY goes round it', async () => {
  expect(
    (await suppa('get-me', { HTTPS_PROXY: `me:hunter2@127.0.0.1:${portOf(proxy)}` })).code,
  ).toBe(0);
  expect((await suppa('get-me', { NO_PROXY: 'example.invalid, localhost' })).code).toBe(0);
  expect(tunnels).toHaveLength(1);
});

test("a proxy's refusal is not taken for the tenant's", async () => {
  expect(
    (await suppa('get-me', { HTTPS_PROXY: `http://127.0.0.1:${portOf(proxy)}` })).error(),
  ).toMatchObject({
    code: 'unreachable',
    message: expect.stringContaining('answered 407'),
    next: expect.stringContaining('HTTPS_PROXY'),
  });
});

test('a silent proxy times out', async () => {
  onTunnel = () => undefined;
  expect((await suppa('get-me', { SUPPA_HTTP_TIMEOUT: '0.3' })).error().message).toContain(
    '0.3 seconds',
  );
});

test.each([{}, { HTTPS_PROXY: '' }])(
  'an untrusted certificate names NODE_EXTRA_CA_CERTS, with %j',
  async (variables) => {
    expect(
      (await suppa('get-me', { NODE_EXTRA_CA_CERTS: '', ...variables })).error().next,
    ).toContain('NODE_EXTRA_CA_CERTS');
    expect(tenant.requests).toEqual([]);
  },
);

describe('suppa connect', () => {
  async function ping(variables, path = '/mcp') {
    const origin = `https://localhost:${portOf(team)}`;
    const env = { SUPPA_TRUSTED_ENDPOINTS: origin, ...variables };
    const input = '{"jsonrpc":"2.0","id":1,"method":"ping"}\n';
    return (await suppa(`connect ${origin}${path}`, env, input)).json();
  }

  test('goes through HTTPS_PROXY, which sees no token, and round it with NO_PROXY', async () => {
    const answers = await Promise.all([ping({}), ping({ NO_PROXY: 'localhost' })]);
    expect(answers.map(({ result }) => result.from)).toEqual(['команда', 'команда']);
    expect(tunnels.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    expect(seenByTeam).toEqual(Array(2).fill(['/mcp', `Bearer ${tenant.sandbox.token}`]));
  });

  test('tells the host of a proxy that refuses, an untrusted certificate and a redirect', async () => {
    const answers = await Promise.all([
      ping({ HTTPS_PROXY: `http://127.0.0.1:${portOf(proxy)}` }),
      ping({ NODE_EXTRA_CA_CERTS: '' }),
      ping({}, '/moved'),
    ]);
    expect(answers.map(({ error }) => error.message)).toEqual([
      expect.stringMatching(/answered 407.*nothing was sent.*HTTPS_PROXY/),
      expect.stringMatching(/nothing was sent.*NODE_EXTRA_CA_CERTS/),
      expect.stringContaining('redirect'),
    ]);
    expect(seenByTeam.map(([path]) => path)).toEqual(['/moved']);
  });
});
