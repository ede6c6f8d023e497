import { describe, expect, it } from '@jest/globals';
import { startSandbox } from '../../src/sandbox/index.js';
import type { SeenRequest } from '../../src/sandbox/index.js';
import { NOW, refusal, send, useTenant, where } from './tenant-client.js';

const seen: SeenRequest[] = [];
const tenant = useTenant({ maxPageSize: 50, onRequest: (request) => seen.push(request) });

function post(body: string, contentType = 'application/json'): Promise<Response> {
  const { url, token } = tenant.sandbox;
  const headers = { authorization: `Bearer ${token}`, 'content-type': contentType };
  return fetch(`${url}/api/core/data/Deals/select`, { method: 'POST', headers, body });
}

describe('the server', () => {
  it('rejects a busy port', async () => {
    const port = Number(new URL(tenant.sandbox.url).port);
    await expect(startSandbox({ port })).rejects.toMatchObject({ code: 'EADDRINUSE' });
  });

  it('keeps its tokens over a restart, and another sandbox refuses them', async () => {
    const first = await startSandbox({ rows: 0 });
    await first.close();
    const second = await startSandbox({ rows: 0, port: Number(new URL(first.url).port) });
    for (const token of [first.token, first.integratorKey]) {
      expect((await send(`${second.url}/api/core/schema`, token)).status).toBe(200);
      expect(await tenant.call('schema', undefined, token)).toEqual(refusal(401, 'Unauthorized'));
    }
    await second.close();
    await expect(send(`${second.url}/api/core/schema`, second.token)).rejects.toThrow();
  });

  it('shows each request to onRequest', async () => {
    await tenant.call('data/Nothing/select?markAsView=false', { limit: 1 });
    expect(seen.at(-1)).toMatchObject({
      method: 'POST',
      path: '/api/core/data/Nothing/select?markAsView=false',
      headers: { authorization: `Bearer ${tenant.sandbox.token}` },
      body: { limit: 1 },
    });
  });

  it('cuts a page at maxPageSize without saying so', async () => {
    expect(await tenant.column('Deals', 'id', { limit: 300 })).toHaveLength(50);
  });

  it('goes back to the same seed on reset', async () => {
    const before = await tenant.select('Tasks', {});
    await tenant.update('Tasks', 1, { title: 'Changed' });
    tenant.sandbox.reset();
    expect(await tenant.select('Tasks', {})).toEqual(before);
  });

  it('answers an unknown route in JSON', async () => {
    expect(await tenant.call('nothing')).toEqual(refusal(404, 'Cannot GET /api/core/nothing'));
  });

  it('refuses a body that is broken, mislabelled, too deep or too large', async () => {
    expect((await post('{')).status).toBe(400);
    expect((await post('{}', 'text/plain')).status).toBe(400);
    expect((await post(`{"x":${'['.repeat(5000)}${']'.repeat(5000)}}`)).status).toBe(400);
    expect((await post(`{"x":"${'a'.repeat(17 * 2 ** 20)}"}`)).status).toBe(413);
  });
});

describe('tokens', () => {
  const me = { conditions: where('id', '=', '$current-user'), fields: { fullName: true } };

  it('are JWTs that name the account and the tenant', () => {
    const [, payload = ''] = tenant.sandbox.token.split('.');
    expect(JSON.parse(Buffer.from(payload, 'base64url').toString())).toEqual({
      accountId: 1,
      tenant: { clientUrl: tenant.sandbox.url },
      exp: expect.any(Number),
    });
  });

  it('are refused when missing, expired or of nobody', async () => {
    const { tokenFor } = tenant.sandbox;
    for (const token of ['', tokenFor(1, NOW), tokenFor(999)]) {
      expect((await tenant.call('schema', undefined, token)).status).toBe(401);
    }
  });

  it('come from a login', async () => {
    const url = `${tenant.sandbox.url}/api/auth/accounts/login`;
    const email = 'user2@sandbox.example';
    const { body } = await send(url, '', { email, password: 'sandbox' });
    const reply = await tenant.call('data/Users/select', me, body.accessToken);
    expect(reply.body).toMatchObject([{ fullName: 'Taras Shevchuk' }]);
    expect((await send(url, '', { email, password: 'wrong' })).status).toBe(401);
  });

  it('keep an integrator away from tasks and from $current-user', async () => {
    const key = tenant.sandbox.integratorKey;
    expect((await tenant.call('data/Users/select', me, key)).status).toBe(400);
    for (const entity of ['Tasks', 'Projects', 'StageWorkflows']) {
      expect((await tenant.call(`data/${entity}/select`, {}, key)).body).toEqual([]);
      expect((await tenant.call(`data/${entity}/update/1`, { fields: {} }, key)).status).toBe(403);
    }
    expect((await tenant.call('data/Forms/select', {}, key)).body).toHaveLength(3);
  });
});

describe('the 1.0 tenant', () => {
  const get = (path: string, token = tenant.sandbox.v1Token) =>
    send(`${tenant.sandbox.v1Url}/api/${path}`, token);

  it('has a key of its own', async () => {
    expect((await get('all_entities', tenant.sandbox.token)).status).toBe(401);
    expect((await tenant.call('schema', undefined, tenant.sandbox.v1Token)).status).toBe(401);
  });

  it('leads from an entity to its props and on to enum values, deleted ones too', async () => {
    const entities: { id: string; alias: string }[] = (await get('all_entities')).body;
    const contracts = entities.find(({ alias }) => alias === 'Contracts');
    const props = (await get(`entity_props/${contracts?.id}`)).body;
    expect(props).toContainEqual(expect.objectContaining({ id: 'entity_options' }));
    const status = props.find(({ name }: { name: string }) => name === 'status');
    const values = (await get(`custom_enums/values/${status.custom_enum.enum_id}`)).body;
    expect(values).toContainEqual(expect.objectContaining({ deleted: true }));
    expect((await get('entity_props/nothing')).status).toBe(404);
  });
});
