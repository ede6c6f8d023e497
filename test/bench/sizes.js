import { resolve } from 'node:path';
import { replay, startRecorder } from './recorder.js';
import { withRig } from './rig.js';
import { startServer } from './stdio-client.js';

const OURS = [resolve('bin/suppa-mcp-2.js')];
const DEALS = { entity_name: 'Deals' };
const READS = {
  search_tasks: {},
  get_task: { task_id: 1 },
  search_records: DEALS,
  describe_entity: { ...DEALS, refresh: true },
  read_page: { page_id: 1 },
};
const WRITES = {
  create_task: { title: 'Звіт', assignee: 'Ігор Мельник', deadline: 'tomorrow' },
  update_task: { task_id: 1, title: 'Новий звіт', confirm: true },
  add_comment: { task_id: 1, content: 'Готово' },
  create_tasks: {
    tasks_json: Array.from({ length: 100 }, (_, at) => ({
      title: `Крок ${at}`,
      project: 'Website',
      assignee: 'Ігор Мельник',
    })),
  },
};

async function listingChars(program, env) {
  const server = await startServer(program, env);
  const { result } = JSON.parse(await server.ask('tools/list'));
  await server.stop();
  return JSON.stringify(result).length;
}

/** What the platform answers to the same query when it is not told to leave out its access keys. */
async function rawChars(origin, requests) {
  const untrimmed = requests.map((request) =>
    replay(origin, {
      ...request,
      body: request.body?.replace('"getAccessByFields":false', '"getAccessByFields":true'),
    }),
  );
  return (await Promise.all(untrimmed)).join('').length;
}

export const measure = () =>
  withRig([], async ({ env }) => {
    const figures = [
      { figure: 'Daily listing, characters', value: await listingChars(OURS, env), atMost: 22_000 },
      {
        figure: 'Listing of all tools, characters',
        value: await listingChars(OURS, { ...env, SUPPA_TOOLSETS: 'all' }),
      },
      {
        figure: '  a plain McpServer',
        value: await listingChars([resolve('test/bench/plain-server.js')], env),
      },
      {
        figure: 'Compact listing, characters',
        value: await listingChars(OURS, { ...env, SUPPA_TOOLSETS: 'compact' }),
        atMost: 6000,
      },
    ];
    const recorder = await startRecorder(env.SUPPA_BASE_URL);
    const server = await startServer(OURS, { ...env, SUPPA_BASE_URL: recorder.url });
    for (const [name, args] of Object.entries({ ...READS, my_work: {}, ...WRITES })) {
      // The first call fills the schema cache.
      await server.call(name, { ...args, ...(args.title && { title: 'Чернетка' }) });
      recorder.take();
      const answer = await server.call(name, args);
      const requests = recorder.take();
      figures.push({
        figure: `Requests, ${name}`,
        value: requests.length,
        ...(name === 'create_tasks' && { atMost: 12 }),
      });
      if (name in READS)
        figures.push({
          figure: '  its answer, as a share of the raw replies',
          value: answer.length / (await rawChars(env.SUPPA_BASE_URL, requests)),
        });
    }
    await server.stop();
    recorder.close();
    return figures;
  });
