// Needs nginx on the PATH. The conformance suite needs Node 22: name one in NODE_22 if this is older.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { median, withRig } from './rig.js';

const CALLERS = 50;
const CALLS_EACH = 40;
const USERS = 5;
const SUITE = resolve('node_modules/@modelcontextprotocol/conformance/dist/index.js');
/** The others need the suite's own test tools, or features that this server does not declare. */
const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-error',
  'resources-list',
  'prompts-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function replica(env) {
  const child = spawn(process.execPath, [resolve('bin/suppa-mcp-2.js'), '--http', '--port', '0'], {
    env,
  });
  const [line] = await once(createInterface({ input: child.stderr }), 'line');
  return { child, host: new URL(/http:\S+/.exec(line)[0]).host };
}

/** The second port adds a token, which the conformance suite cannot send. */
function nginx(folder, replicas, [port, signedPort], token) {
  const pass =
    'proxy_pass http://suppa; proxy_http_version 1.1; proxy_buffering off; proxy_set_header Connection ""; proxy_set_header Host $http_host;';
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid ${folder}/nginx.pid; events {}
    http { access_log off; ${temporary.join(' ')}
      upstream suppa { ${replicas.map(({ host }) => `server ${host};`).join(' ')} keepalive 64; }
      server { listen 127.0.0.1:${port}; location / { ${pass} add_header X-Replica $upstream_addr always; } }
      server { listen 127.0.0.1:${signedPort}; location / { ${pass} proxy_set_header Authorization "Bearer ${token}"; } }
    }`,
  );
  return spawn('nginx', ['-e', 'stderr', '-c', join(folder, 'nginx.conf')], { stdio: 'inherit' });
}

async function tokenOf(sandbox, user) {
  const reply = await fetch(
    `${sandbox}/sandbox/chosen?user=${user}&state=s&redirect_uri=http://127.0.0.1:9/`,
    { redirect: 'manual' },
  );
  return new URL(reply.headers.get('location')).searchParams.get('accessToken');
}

async function work(url, sandbox, user, tally) {
  async function counted(...request) {
    const reply = await fetch(...request);
    if (reply.ok) tally.replicas.add(reply.headers.get('x-replica'));
    return reply;
  }
  const requestInit = { headers: { authorization: `Bearer ${await tokenOf(sandbox, user)}` } };
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit, fetch: counted }),
  );
  for (let at = 0; at < CALLS_EACH; at += 1) {
    const start = performance.now();
    const { content } = await client.callTool({ name: 'suppa_get_me' });
    tally.times.push(performance.now() - start);
    if (JSON.parse(content[0].text).id !== user) tally.wrong += 1;
  }
  await client.close();
}

function conformance(url, cwd) {
  const node = process.env.NODE_22 ?? (parseInt(process.versions.node) >= 22 && process.execPath);
  if (!node) return [{ figure: 'Conformance scenarios: not run, for want of Node 22' }];
  const failed = SCENARIOS.filter(
    (name) =>
      spawnSync(node, [SUITE, 'server', '--url', url, '--scenario', name], { cwd }).status !== 0,
  );
  return [
    {
      figure: `Conformance scenarios passed${failed.map((name) => `, but not ${name}`).join('')}`,
      value: SCENARIOS.length - failed.length,
      atLeast: SCENARIOS.length,
    },
  ];
}

export async function measure() {
  if (spawnSync('nginx', ['-v']).error)
    return [{ figure: 'Two replicas: not run, for want of nginx' }];
  return withRig(['--latency', '20'], async ({ folder, env }) => {
    const replicas = [await replica(env), await replica(env)];
    const ports = [await freePort(), await freePort()];
    const proxy = nginx(folder, replicas, ports, env.SUPPA_API_KEY);
    const [url, signedUrl] = ports.map((port) => `http://127.0.0.1:${port}/mcp`);
    try {
      while (!(await fetch(url.replace('mcp', 'health')).catch(() => false))) await setTimeout(20);
      const tally = { times: [], wrong: 0, replicas: new Set() };
      const start = performance.now();
      await Promise.all(
        Array.from({ length: CALLERS }, (_, at) =>
          work(url, env.SUPPA_BASE_URL, 1 + (at % USERS), tally),
        ),
      );
      return [
        {
          figure: `Calls a second, ${CALLERS} callers through nginx`,
          value: tally.times.length / ((performance.now() - start) / 1000),
        },
        { figure: 'Median ms of a call', value: median(tally.times) },
        { figure: 'Replicas that answered', value: tally.replicas.size, atLeast: 2 },
        {
          figure: `Of ${tally.times.length} answers, failed or meant for another user`,
          value: tally.wrong,
          atMost: 0,
        },
        ...conformance(signedUrl, folder),
      ];
    } finally {
      const children = [proxy, ...replicas.map(({ child }) => child)];
      await Promise.all(children.map((child) => (child.kill(), once(child, 'exit'))));
    }
  });
}
