// Needs nginx and Redis on the PATH. The conformance suite needs Node 22: name one in NODE_22 if this is older.
import * as current from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import { auth } from '@modelcontextprotocol/sdk/client/auth.js';
import { newHost, signInHost } from '../support/oauth-host.js';
import { freePort, REDIS_SERVER, startRedis } from '../support/redis.js';
import { startReplica } from '../support/team.js';
import { startNginx } from './nginx.js';
import { median, withRig } from './rig.js';

const CALLERS = 200;
const ROUNDS = 5;
const SUITE = resolve('node_modules/@modelcontextprotocol/conformance/dist/index.js');
/** The others need the suite's own test tools, or features that this server does not declare. */
const IN_BOTH = [
  'tools-list',
  'tools-call-error',
  'resources-list',
  'prompts-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];
const SCENARIOS = {
  '2025-11-25': ['server-initialize', 'ping', ...IN_BOTH],
  '2026-07-28': [
    ...IN_BOTH,
    'caching',
    'http-header-validation',
    'sep-2164-resource-not-found',
    'input-required-result-unsupported-methods',
  ],
};

async function tokenOf(sandbox, user) {
  const reply = await fetch(`${sandbox}/api/auth/accounts/login`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ email: `user${user}@sandbox.example`, password: 'sandbox' }),
  });
  return (await reply.json()).accessToken;
}

/** Each is another user of the tenant. They share one registered client, as a host's users do. */
async function signInAll(url, sandbox) {
  const first = newHost();
  await auth(first, { serverUrl: url });
  const hosts = [];
  for (let user = 1; user <= CALLERS; user += 1) {
    const host = newHost();
    host.kept.client = first.kept.client;
    hosts.push(await signInHost(url, await tokenOf(sandbox, user), { host }));
  }
  return hosts;
}

/** Every other caller speaks the new revision. */
async function connect(url, authProvider, user, tally) {
  async function counted(...request) {
    const reply = await fetch(...request);
    if (reply.ok) tally.replicas.add(reply.headers.get('x-replica'));
    return reply;
  }
  const info = { name: 'bench', version: '1' };
  const [client, Transport] =
    user % 2
      ? [new Client(info), StreamableHTTPClientTransport]
      : [
          new current.Client(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
          current.StreamableHTTPClientTransport,
        ];
  await client.connect(new Transport(new URL(url), { authProvider, fetch: counted }));
  return client;
}

/** Each answer can only be right for this user: who they are, their new task, and their journal. */
async function work(client, user, tally) {
  async function check(name, args, isRight) {
    const start = performance.now();
    const { content, isError } = await client.callTool({ name, arguments: args });
    tally.times.push(performance.now() - start);
    if (isError) tally.failed += 1;
    else if (!isRight(JSON.parse(content[0].text))) tally.wrong += 1;
  }
  const title = `Of user ${user}`;
  for (let round = 1; round <= ROUNDS; round += 1) {
    await check('suppa_get_me', {}, ({ id }) => id === user);
    await check(
      'suppa_create_task',
      { title, assignee: 'me' },
      (task) => task.assignedTo.id === user,
    );
    await check(
      'suppa_list_changes',
      {},
      (changes) => changes.length === round && changes.every((one) => one.title === title),
    );
  }
  await client.close();
}

async function load(url, hosts) {
  const tally = { times: [], failed: 0, wrong: 0, replicas: new Set() };
  const clients = await Promise.all(hosts.map((host, at) => connect(url, host, at + 1, tally)));
  const start = performance.now();
  await Promise.all(clients.map((client, at) => work(client, at + 1, tally)));
  const calls = tally.times.length;
  return [
    {
      figure: `Calls a second, ${CALLERS} signed-in callers through nginx`,
      value: calls / ((performance.now() - start) / 1000),
    },
    { figure: 'Median ms of a call', value: median(tally.times) },
    { figure: 'Replicas that answered', value: tally.replicas.size, atLeast: 2 },
    { figure: `Of ${calls} answers, failed`, value: tally.failed, atMost: 0 },
    { figure: `Of ${calls} answers, meant for another user`, value: tally.wrong, atMost: 0 },
  ];
}

function conformance(url, cwd) {
  const node = process.env.NODE_22 ?? (parseInt(process.versions.node) >= 22 && process.execPath);
  if (!node) return [{ figure: 'Conformance scenarios: not run, for want of Node 22' }];
  return Object.entries(SCENARIOS).map(([revision, names]) => {
    const flags = [SUITE, 'server', '--url', url, '--spec-version', revision, '--scenario'];
    const failed = names.filter((name) => spawnSync(node, [...flags, name], { cwd }).status !== 0);
    return {
      figure: `Conformance scenarios of ${revision} passed${failed.map((name) => `, but not ${name}`).join('')}`,
      value: names.length - failed.length,
      atLeast: names.length,
    };
  });
}

export async function measure() {
  if (spawnSync('nginx', ['-v']).error || !REDIS_SERVER)
    return [{ figure: 'Two replicas: not run, for want of nginx or Redis' }];
  return withRig(['--latency', '20', '--users', String(CALLERS)], async ({ folder, env }) => {
    const [redis, port, signedPort] = [await startRedis(), await freePort(), await freePort()];
    const shared = {
      ...env,
      SUPPA_PUBLIC_URL: `http://127.0.0.1:${port}`,
      SUPPA_REDIS_URL: redis.url,
      SUPPA_HTTP_SECRET: randomBytes(32).toString('base64'),
    };
    const replicas = [await startReplica(shared, folder), await startReplica(shared, folder)];
    const running = [await startNginx(folder, port, replicas), ...replicas, redis];
    try {
      const url = `${shared.SUPPA_PUBLIC_URL}/mcp`;
      const hosts = await signInAll(url, env.SUPPA_BASE_URL);
      const figures = await load(url, hosts);
      running.unshift(
        await startNginx(folder, signedPort, replicas, hosts[0].kept.tokens.access_token),
      );
      return [...figures, ...conformance(`http://127.0.0.1:${signedPort}/mcp`, folder)];
    } finally {
      for (const one of running) await one.stop();
    }
  });
}
