import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { replay, startRecorder } from './recorder.js';
import { median, withRig } from './rig.js';
import { startServer } from './stdio-client.js';

const OURS = [resolve('bin/suppa-mcp-2.js')];
const PLAIN = [resolve('test/bench/plain-server.js')];
const CALL = ['get_task', { task_id: 1 }];
const ROUNDS = 2000;
const SETTLE_MS = 1500;

const residentMb = ({ pid }) =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function requestOfCall(env) {
  const recorder = await startRecorder(env.SUPPA_BASE_URL);
  const server = await startServer(OURS, { ...env, SUPPA_BASE_URL: recorder.url });
  await server.call(...CALL);
  await server.stop();
  recorder.close();
  return recorder.take().at(-1);
}

/** Resident size rises and falls with each collection, so each half of the run gives its median. */
async function memoryOverCalls(server) {
  const readings = [];
  for (let hundreds = 0; hundreds < 100; hundreds += 1) {
    for (let at = 0; at < 100; at += 1) await server.call(...CALL);
    readings.push(residentMb(server));
  }
  return [readings.slice(0, 50), readings.slice(50)].map(median);
}

export const measure = () =>
  withRig([], async ({ env }) => {
    const request = await requestOfCall(env);
    const [ours, plain] = [await startServer(OURS, env), await startServer(PLAIN, env)];
    for (const server of [ours, plain]) await server.ask('tools/list');
    await setTimeout(SETTLE_MS);
    const idle = [ours, plain].map(residentMb);
    await ours.call(...CALL);
    await setTimeout(SETTLE_MS);
    const afterCall = residentMb(ours);

    const rounds = [];
    for (let round = 0; round < ROUNDS; round += 1) {
      rounds.push([
        await timed(() => replay(env.SUPPA_BASE_URL, request)),
        await timed(() => ours.call(...CALL)),
        await timed(() => plain.call(...CALL)),
      ]);
    }
    const [bare, warm, warmPlain] = [0, 1, 2].map((at) => median(rounds.map((times) => times[at])));
    const readings = await memoryOverCalls(ours);
    await Promise.all([ours.stop(), plain.stop()]);
    return [
      { figure: 'Bare fetch of the same request, ms', value: bare },
      { figure: 'A warm call, times the bare fetch', value: warm / bare, atMost: 2.5 },
      { figure: '  a plain McpServer', value: warmPlain / bare },
      { figure: 'MB when idle, after tools/list', value: idle[0], atMost: 70 },
      { figure: '  a plain McpServer', value: idle[1] },
      { figure: 'MB when idle, after a call', value: afterCall, atMost: 70 },
      { figure: 'MB during the first half of 10,000 more calls', value: readings[0] },
      {
        figure: '  the second half, as a multiple',
        value: readings[1] / readings[0],
        atMost: 1.05,
      },
    ];
  });
