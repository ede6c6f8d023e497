import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { median, withRig } from './rig.js';
import { startServer } from './stdio-client.js';

const ROUNDS = 21;

async function serverTimes(program, env, { calls = true } = {}) {
  const start = performance.now();
  const server = await startServer([resolve(program)], env);
  await server.ask('tools/list');
  const listed = performance.now() - start;
  if (calls) await server.call('get_task', { task_id: 1 });
  const answered = performance.now() - start;
  await server.stop();
  return { listed, answered };
}

function commandTime(env) {
  const start = performance.now();
  const { status } = spawnSync(
    process.execPath,
    [resolve('bin/suppa.js'), 'get-task', '--task-id', '1'],
    { env },
  );
  if (status !== 0) throw new Error('The command failed.');
  return performance.now() - start;
}

export const measure = () =>
  withRig([], async ({ env }) => {
    const rounds = [];
    for (let round = 0; round <= ROUNDS; round += 1) {
      rounds.push({
        bare: (await serverTimes('test/bench/bare-node.js', env, { calls: false })).listed,
        ours: await serverTimes('bin/suppa-mcp-2.js', env),
        command: commandTime(env),
        plain: await serverTimes('test/bench/plain-server.js', env),
      });
    }
    // The first round warms the disk and the sandbox.
    const typical = (pick) => median(rounds.slice(1).map(pick));
    const bare = typical((round) => round.bare);
    return [
      { figure: 'Bare Node, spawn to a reply, ms', value: bare },
      {
        figure: 'Spawn to tools/list, times bare Node',
        value: typical(({ ours }) => ours.listed) / bare,
        atMost: 3,
      },
      { figure: '  a plain McpServer', value: typical(({ plain }) => plain.listed) / bare },
      {
        figure: 'Spawn to the first answer, times bare Node',
        value: typical(({ ours }) => ours.answered) / bare,
        atMost: 6,
      },
      { figure: '  a plain McpServer', value: typical(({ plain }) => plain.answered) / bare },
      {
        figure: 'A suppa command, times bare Node',
        value: typical(({ command }) => command) / bare,
        atMost: 6,
      },
    ];
  });
