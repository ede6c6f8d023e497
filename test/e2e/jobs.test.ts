import { expect, test } from '@jest/globals';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { once } from 'node:events';
import { hangs, useFaultProxy } from '../support/fault-proxy.js';
import { changeIdIn, useTenant } from '../support/harness.js';
import { ManualClock } from '../support/manual-clock.js';
import { bin, start, until, useFolders, withServer } from '../support/programs.js';
import { clientOf } from '../support/replicas.js';

const tenant = useTenant({ rows: 5 });
const proxy = useFaultProxy(tenant);
const folder = useFolders();

const variables = () => ({
  ...tenant.variables(),
  SUPPA_BASE_URL: proxy.url,
  SUPPA_CALL_SECONDS: '0.2',
});

test('a job whose process has died says so, with the change that undo takes back', async () => {
  proxy.on(/update\/2/, hangs);
  const batch = {
    entity_name: 'Deals',
    record_ids: '1,2',
    fields_json: { code: 'x' },
    confirm: true,
  };
  const job_id = await withServer({ env: variables(), cwd: folder() }, async (agent) => {
    const running = await agent.ok('update_records', batch);
    await until(
      async () => (await agent.ok('get_job', { job_id: running.job_id })).progress?.done === 1,
    );
    process.kill(agent.client.transport.pid, 'SIGKILL');
    return running.job_id;
  });
  proxy.clear();
  const clock = new ManualClock(new Date());
  const later = await tenant.connect(variables(), { clock });
  expect(await later.ok('get_job', { job_id })).toMatchObject({ running: true });
  clock.advance(31_000);
  const { code, message, next } = await later.fails('get_job', { job_id });
  expect([code, message]).toEqual(['outcome_unknown', expect.stringContaining('process')]);
  await (await proxy.connect()).applied('undo', { change_id: changeIdIn(next), confirm: true });
  expect((await tenant.row('Deals', 1, { code: true })).code).toBe('001');
});

test("over HTTP a job is its caller's alone, and the operator's backups are nobody's", async () => {
  await (await proxy.connect()).ok('create_backup', { entity_names: 'Tags' });
  const server = start(bin('suppa-mcp-2'), ['--http', '--port', '0'], {
    env: variables(),
    cwd: folder(),
  });
  try {
    let said = '';
    while (!/http:\S+/.test(said)) said += await once(server.stderr, 'data');
    async function connect(user) {
      const agent = clientOf('2025-11-25');
      const requestInit = { headers: { authorization: `Bearer ${tenant.sandbox.tokenFor(user)}` } };
      await agent.client.connect(
        new StreamableHTTPClientTransport(new URL(/http:\S+/.exec(said)[0]), { requestInit }),
      );
      return agent;
    }
    const [owner, other] = [await connect(1), await connect(2)];
    proxy.on(/Companies\/search/, hangs);
    const { job_id } = await owner.ok('search_records', { entity_name: 'Companies' });
    expect((await other.fails('get_job', { job_id, cancel: true })).code).toBe('not_found');
    expect(await owner.ok('get_job', { job_id })).toMatchObject({ running: true });
    let answer = await owner.call('query', { sql: 'select * from Tags', backup: 'latest' });
    while (answer.value.running)
      answer = await owner.call('get_job', { job_id: answer.value.job_id });
    expect(answer.value.error.message).toContain('no backups');
    expect((await owner.fails('list_backups')).code).toBe('refused_by_policy');
  } finally {
    server.kill('SIGKILL');
  }
});
