import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { useTenant } from '../support/harness.js';
import { consent } from '../support/oauth-host.js';
import { childEnv, useFolders } from '../support/programs.js';
import { startBalancer, startReplica } from '../support/team.js';

// The shapes are those that public bug reports quote of each host. No host is contacted.

const tenant = useTenant({ now: () => new Date() });
const home = useFolders()();
const published = new Map();
const keys = await generateKeyPair('RS256');
let front, documents;

function publish(document) {
  const path = `/${randomUUID()}.json`;
  const url = `https://127.0.0.1:${documents.address().port}${path}`;
  published.set(path, { client_id: url, ...document });
  return url;
}

beforeAll(async () => {
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'localhost' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
  writeFileSync(join(home, 'ca.pem'), cert);
  documents = createServer({ key, cert }, ({ url }, response) =>
    response.end(JSON.stringify(published.get(url))),
  );
  await once(documents.listen(0, '127.0.0.1'), 'listening');
  front = await startBalancer();
  const env = {
    SUPPA_BASE_URL: tenant.sandbox.url,
    SUPPA_PUBLIC_URL: front.origin,
    SUPPA_MCP_HOME: home,
    SUPPA_OAUTH_ALLOW_LOOPBACK: '1',
    NODE_EXTRA_CA_CERTS: join(home, 'ca.pem'),
  };
  front.replicas.push(await startReplica(childEnv(env, home), home));
});
afterAll(() => (documents.close(), documents.closeAllConnections(), front.stop()));

const post = (path, body, headers = {}) =>
  fetch(front.origin + path, {
    method: 'POST',
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/json', ...headers },
  });
const register = async (metadata) => (await post('/oauth/register', metadata)).json();

/** Signs in, refreshes and calls. `proof` gives what the client adds to a token request. */
async function expectToGetIn(
  client,
  redirect_uri,
  params = {},
  { proof = async () => ({}), access = 'write' } = {},
) {
  expect(client).not.toHaveProperty('error');
  const { client_id, client_secret } = client;
  const { resource = `${front.origin}/mcp` } = params;
  const verifier = 'v'.repeat(43);
  const query = new URLSearchParams({
    client_id,
    redirect_uri,
    resource,
    response_type: 'code',
    scope: 'read write',
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
    ...params,
  });
  const back = await consent(
    `${front.origin}/oauth/authorize?${query}`,
    tenant.sandbox.token,
    access,
  );
  expect(back.href).toContain(`${new URL(redirect_uri).href}?code=`);
  async function token(fields) {
    const own = { client_id, resource, ...(client_secret && { client_secret }) };
    const body = new URLSearchParams({ ...own, ...fields, ...(await proof()) });
    const reply = await (
      await fetch(`${front.origin}/oauth/token`, { method: 'POST', body })
    ).json();
    expect(reply).toEqual(
      expect.objectContaining({ scope: access === 'read' ? 'read' : 'read write' }),
    );
    return reply;
  }
  const { refresh_token } = await token({
    grant_type: 'authorization_code',
    code: back.searchParams.get('code'),
    code_verifier: verifier,
    redirect_uri,
  });
  const { access_token } = await token({
    grant_type: 'refresh_token',
    refresh_token,
    ...(params.scope && { scope: params.scope }),
  });
  const headers = {
    authorization: `Bearer ${access_token}`,
    accept: 'application/json, text/event-stream',
  };
  expect((await post('/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' }, headers)).status).toBe(200);
}

const GRANTS = ['authorization_code', 'refresh_token'];
const PUBLIC = {
  grant_types: GRANTS,
  response_types: ['code'],
  token_endpoint_auth_method: 'none',
};
const CLAUDE = {
  ...PUBLIC,
  grant_types: [...GRANTS, 'urn:ietf:params:oauth:grant-type:jwt-bearer'],
  redirect_uris: ['https://claude.ai/api/mcp/auth_callback'],
};
const CLAUDE_CODE = {
  ...PUBLIC,
  redirect_uris: ['http://localhost/callback', 'http://127.0.0.1/callback'],
};
const VS_CODE = {
  ...PUBLIC,
  application_type: 'native',
  grant_types: [...GRANTS, 'urn:ietf:params:oauth:grant-type:device_code'],
  redirect_uris: ['https://vscode.dev/redirect', 'http://127.0.0.1/', 'http://127.0.0.1:33418/'],
};
const CURSOR = { ...PUBLIC, redirect_uris: ['cursor://anysphere.cursor-mcp/oauth/callback'] };
const OFFLINE = { scope: 'read write offline_access', prompt: 'consent' };

test.each([
  ['claude.ai', CLAUDE, CLAUDE.redirect_uris[0], OFFLINE],
  ['Claude Code', CLAUDE_CODE, 'http://localhost:3118/callback', OFFLINE],
  ['Cursor', CURSOR, CURSOR.redirect_uris[0], {}],
  ['VS Code', VS_CODE, 'http://127.0.0.1:50123/', {}],
])('%s gets in by its document, and by registering', async (_host, metadata, redirect, params) => {
  await expectToGetIn({ client_id: publish(metadata) }, redirect, params);
  await expectToGetIn(await register({ ...metadata, scope: 'read write' }), redirect, params);
});

test('ChatGPT gets in with a signed assertion', async () => {
  const redirect = 'https://chatgpt.com/connector_platform_oauth_redirect';
  const client_id = publish({
    ...PUBLIC,
    redirect_uris: [redirect],
    token_endpoint_auth_method: 'private_key_jwt',
    token_endpoint_auth_methods_supported: ['none', 'private_key_jwt'],
    token_endpoint_auth_signing_alg: 'RS256',
    jwks_uri: publish({ keys: [await exportJWK(keys.publicKey)] }),
  });
  await expectToGetIn(
    { client_id },
    redirect,
    { ui_locales: 'uk-UA' },
    {
      proof: async () => ({
        client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
        client_assertion: await new SignJWT({ iss: client_id, sub: client_id, jti: randomUUID() })
          .setProtectedHeader({ alg: 'RS256' })
          .setAudience(`${front.origin}/oauth/token`)
          .setExpirationTime('1m')
          .sign(keys.privateKey),
      }),
    },
  );
});

test.each(['claudeai', 'openid offline_access', 'read', ''])(
  'a client with a secret, which registers the scope "%s", gets in',
  async (scope) => {
    const metadata = { ...CLAUDE, grant_types: GRANTS, scope };
    const client = await register({
      ...metadata,
      token_endpoint_auth_method: 'client_secret_post',
    });
    await expectToGetIn(client, CLAUDE.redirect_uris[0], scope === 'read' ? {} : { scope });
  },
);

test.each(['', '/', '/mcp/', '/mcp?team=1'])(
  'the resource may be the origin and "%s"',
  async (path) => {
    const resource = front.origin + path;
    await expectToGetIn(await register(CLAUDE_CODE), 'http://localhost/callback', { resource });
  },
);

test('a host that was allowed only to read may repeat its request at a refresh', async () => {
  const client = await register(VS_CODE);
  await expectToGetIn(client, 'http://127.0.0.1:33418/', OFFLINE, { access: 'read' });
});

test('a redirect with a scheme of its own is dropped, and the others work', async () => {
  const redirect = 'http://localhost:8787/callback';
  const client = await register({ ...PUBLIC, redirect_uris: ['editor://mcp/callback', redirect] });
  expect(client.redirect_uris).toEqual([redirect]);
  await expectToGetIn(client, redirect);
});
