import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { describe, expect, test } from '@jest/globals';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runningJobs } from '../../../src/domain/core/jobs/running-jobs.js';
import { useFaultProxy } from '../../support/fault-proxy.js';
import { changeIdIn, useTenant } from '../../support/harness.js';
import { CURRENT, ERAS, useReplicas } from '../../support/replicas.js';

const tenant = useTenant({ rows: 30 });
const proxy = useFaultProxy(tenant);
const team = useReplicas(tenant);

const QUICK = () => ({ SUPPA_BASE_URL: proxy.url, SUPPA_CALL_SECONDS: '0.2' });
const PERSON = { SUPPA_CONFIRM: 'person' };
const CREATE = { entity_name: 'Companies', fields_json: { name: 'Slow' } };
const BATCH = {
  entity_name: 'Deals',
  filters_json: [{ field: 'id', comparator: '<=', value: 15 }],
  fields_json: { code: 'x' },
};
const yes = () => ({ action: 'accept', content: { approve: true } });
const made = async () =>
  (await tenant.rows('Companies', {}, [{ field: 'name', comparator: '=', value: 'Slow' }])).length;

/** Holds the matching requests until the answer is called. */
function hold(pattern) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  proxy.on(pattern, ({ forward }) => released.then(() => forward()));
  return release;
}

async function outcomeOf(agent, { value: { job_id } }, args = {}) {
  for (;;) {
    const answer = await agent.call('get_job', { job_id, ...args });
    if (answer.value.running !== true) return answer;
  }
}

describe.each(ERAS)('on %s, through two replicas', (era) => {
  const connect = (variables = {}, options = {}) =>
    team.start({ ...QUICK(), ...variables }).connect(era, options);

  test('a slow write answers with a job, goes on, and gives its own answer to get_job', async () => {
    const [agent, release] = [await connect(), hold(/insert/)];
    const running = await agent.call('create_record', CREATE);
    expect(running.value).toMatchObject({
      running: true,
      job_id: expect.any(String),
      operation: 'create_record',
    });
    expect(running.notes).toContain('run get_job with suppa_read');
    expect(
      await agent.ok('read', { tool: 'get_job', arguments_json: { job_id: running.value.job_id } }),
    ).toMatchObject({ running: true });
    release();
    const { value, notes } = await outcomeOf(agent, running);
    expect([value.name, changeIdIn(notes), await made()]).toEqual(['Slow', expect.any(String), 1]);
  });

  test('a job that needs approval after its call has ended asks through get_job', async () => {
    const asked = [];
    const agent = await connect(PERSON, { person: ({ message }) => (asked.push(message), yes()) });
    const release = hold(/schema\/Companies/);
    const running = await agent.call('create_record', CREATE);
    expect([running.value.running, asked]).toEqual([true, []]);
    release();
    expect((await outcomeOf(agent, running)).value.name).toBe('Slow');
    expect([asked, await made()]).toEqual([[expect.stringContaining('Slow')], 1]);
  });
});

test('the time that a person takes makes no job', async () => {
  const person = () => new Promise((resolve) => setTimeout(() => resolve(yes()), 1300));
  const agent = await tenant.connect(
    { ...QUICK(), ...PERSON, SUPPA_CALL_SECONDS: '1' },
    { person },
  );
  expect(await agent.ok('create_record', CREATE)).toMatchObject({ name: 'Slow' });
});

test('a repeat is the same change until get_job has handed the answer over, and a new one after that', async () => {
  const [agent, release] = [await tenant.connect(QUICK()), hold(/insert/)];
  const [first, repeat] = [
    await agent.call('create_record', CREATE),
    await agent.call('create_record', CREATE),
  ];
  release();
  const answers = [await outcomeOf(agent, repeat), await outcomeOf(agent, first)];
  expect([answers[0].value.id, await made()]).toEqual([answers[1].value.id, 1]);
  await (await proxy.connect()).ok('create_record', CREATE);
  expect(await made()).toBe(2);
});

test('a preview that came through a job is the one that a confirmation applies', async () => {
  const [agent, release] = [await tenant.connect(QUICK()), hold(/Deals\/search/)];
  const running = await agent.call('update_records', BATCH);
  release();
  expect((await outcomeOf(agent, running)).value.confirmation_required).toBe(true);
  await tenant.raw('data/Deals/update/1', { fields: { code: 'theirs' } });
  expect(
    (await (await proxy.connect()).fails('update_records', { ...BATCH, confirm: true })).code,
  ).toBe('stale_preview');
});

test('a job shows its progress, and a cancelled one stops and names its change', async () => {
  const agent = await tenant.connect({ ...QUICK(), SUPPA_PARALLEL_WRITES: '1' });
  proxy.on(
    /update\/\d+/,
    ({ forward }) => new Promise((resolve) => setTimeout(() => resolve(forward()), 300)),
  );
  const running = await agent.call('update_records', { ...BATCH, confirm: true });
  let progress;
  while (!progress) ({ progress } = await agent.ok('get_job', { job_id: running.value.job_id }));
  expect(progress).toMatchObject({ total: 15, message: 'Writing rows' });
  const { error } = (await outcomeOf(agent, running, { cancel: true })).value;
  expect([error.code, changeIdIn(error.next)]).toEqual(['cancelled', expect.any(String)]);
  expect(tenant.writes().length).toBeLessThan(15);
});

test('cancelling a job stops its repeat too', async () => {
  const agent = await tenant.connect({ ...QUICK(), SUPPA_PARALLEL_WRITES: '1' });
  proxy.on(
    /update\/\d+/,
    ({ forward }) => new Promise((resolve) => setTimeout(() => resolve(forward()), 200)),
  );
  const call = () => agent.call('update_records', { ...BATCH, confirm: true });
  const [first, repeat] = [await call(), await call()];
  const ends = [await outcomeOf(agent, first, { cancel: true }), await outcomeOf(agent, repeat)];
  expect(ends.map(({ value }) => value.error.code)).toEqual(['cancelled', 'cancelled']);
  expect(tenant.writes().length).toBeLessThan(15);
});

test('a job is not shown under a policy that hides more', async () => {
  const [agent, release] = [await tenant.connect(QUICK()), hold(/data\/Companies/)];
  const { job_id } = await agent.ok('search_records', { entity_name: 'Companies' });
  release();
  const narrow = await tenant.connect({ ...QUICK(), SUPPA_DENIED_ENTITIES: 'Companies' });
  expect((await narrow.fails('get_job', { job_id })).code).toBe('not_found');
});

test("a person's refusal stands when the round that brings it becomes a job", async () => {
  let [asked, release] = [0];
  function person() {
    [asked, release] = [asked + 1, hold(/data\/Deals/)];
    return { action: 'decline' };
  }
  const agent = await team
    .start({ ...QUICK(), ...PERSON, SUPPA_CALL_SECONDS: '1' })
    .connect(CURRENT, { person });
  const running = await agent.call('update_records', { ...BATCH, confirm: true });
  release();
  expect([(await outcomeOf(agent, running)).value.error.code, asked]).toEqual(['not_approved', 1]);
});

test("a read's answer and failure come through unchanged, and nothing readable of them is on disk", async () => {
  const calls = [
    ['search_records', { entity_name: 'Companies', limit: 2 }],
    ['get_record', { entity_name: 'Companies', record_id: 99 }],
  ];
  const [agent, release] = [await tenant.connect(QUICK()), hold(/data\/Companies/)];
  const jobs = await Promise.all(calls.map((call) => agent.call(...call)));
  release();
  const patient = await tenant.connect({ ...QUICK(), SUPPA_CALL_SECONDS: '0' });
  for (const [at, call] of calls.entries())
    expect((await outcomeOf(patient, jobs[at])).content).toEqual(
      (await patient.call(...call)).content,
    );
  const folder = join(process.env.SUPPA_MCP_HOME, 'previews');
  const kept = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(kept).toHaveLength(2);
  expect(kept.join()).not.toMatch(/taxId|Companies|job-/);
  expect(
    (await agent.fails('get_job', { job_id: 'job-1-00000000000000000000000000000000' })).code,
  ).toBe('not_found');
});

test('version 1 of a kept job opens whole', async () => {
  const { id, kept } = JSON.parse(readFileSync('test/stored/job-v1.json', 'utf8'));
  const get = async (key) => (key.startsWith('job') ? JSON.stringify(kept) : undefined);
  const agent = await tenant.connect(
    {},
    { ports: { previews: { get, set: async () => undefined } } },
  );
  expect(await agent.call('get_job', { job_id: id })).toMatchObject({
    value: { id: 7, name: 'Sample' },
    notes: 'change_id: 0123456789',
  });
});

describe('a host with the Tasks extension', () => {
  async function start(variables = {}, options = {}) {
    const tasks = new TasksClientExtension();
    await team
      .start({ ...QUICK(), ...variables })
      .connect(CURRENT, { ...options, extensions: [tasks] });
    return tasks;
  }
  const call = (tasks, name, args) => tasks.callTool({ name: `suppa_${name}`, arguments: args });
  const POLL = { pollIntervalMs: 20 };

  test('gets a task for a slow call, answers its question, and gets its result', async () => {
    const [tasks, release] = [await start(PERSON, { person: yes }), hold(/schema\/Companies/)];
    const { kind, task } = await call(tasks, 'create_record', CREATE);
    expect([kind, (await tasks.get(task.taskId)).status]).toEqual(['task', 'working']);
    release();
    const onUpdate = async ({ inputRequests = {} }) => {
      for (const key of Object.keys(inputRequests))
        await tasks.update(task.taskId, { [key]: yes() });
    };
    const { status, result } = await tasks.waitFor(task.taskId, { ...POLL, onUpdate });
    expect([status, JSON.parse(result.content[0].text).name, await made()]).toEqual([
      'completed',
      'Slow',
      1,
    ]);
  });

  test('a write whose task was cancelled too late is not made again by a retry', async () => {
    const [tasks, release] = [await start(), hold(/insert/)];
    const { task } = await call(tasks, 'create_record', CREATE);
    release();
    await Promise.all([...runningJobs.values()].map(({ ended }) => ended));
    await tasks.cancel(task.taskId);
    await call(tasks, 'create_record', CREATE);
    await Promise.all([...runningJobs.values()].map(({ ended }) => ended));
    expect(await made()).toBe(1);
  });

  test('cancels a task, and is told of one that is unknown', async () => {
    const [tasks] = [await start(), hold(/data\/Companies/)];
    const { task } = await call(tasks, 'search_records', { entity_name: 'Companies' });
    await tasks.cancel(task.taskId);
    expect((await tasks.waitFor(task.taskId, POLL)).status).toBe('cancelled');
    await expect(tasks.get('job-1-0')).rejects.toMatchObject({ code: -32602 });
  });
});
