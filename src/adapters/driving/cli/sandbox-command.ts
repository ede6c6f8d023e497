import { once } from 'node:events';
import { Flags } from '@oclif/core';
import { invalidArgument, messageOf } from '../../../domain/base/errors.js';
import { SuppaCommand, type Runnable } from './suppa-command.js';

interface RunningSandbox {
  url: string;
  token: string;
  integratorKey: string;
  v1Url: string;
  v1Token: string;
  close(): Promise<void>;
}

export type StartSandbox = (options: {
  port: number;
  rows: number;
  entities: number;
  users: number;
  pages: number;
  latencyMs: number;
  dialects: string[];
}) => Promise<RunningSandbox>;

const FLAGS = {
  port: Flags.integer({ default: 4300, min: 0, max: 65_535, summary: '0 picks a free port' }),
  rows: Flags.integer({
    default: 200,
    min: 0,
    max: 1_000_000,
    summary: 'Size of the Deals entity',
  }),
  entities: Flags.integer({
    default: 0,
    min: 0,
    max: 10_000,
    summary: 'Add entities until there are this many',
  }),
  users: Flags.integer({
    default: 0,
    min: 0,
    max: 100_000,
    summary: 'Add users until there are this many',
  }),
  pages: Flags.integer({
    default: 0,
    min: 0,
    max: 20_000,
    summary: 'Add pages of 30 blocks until there are this many',
  }),
  latency: Flags.integer({
    default: 0,
    min: 0,
    max: 600_000,
    summary: 'Milliseconds added to each reply',
  }),
  dialect: Flags.string({
    summary:
      'Ways in which to differ, separated by commas, or all. docs/developing/sandbox.md lists them',
  }),
  json: Flags.boolean({ summary: 'Print the address and keys as one line of JSON' }),
};

function asJson({ url, token, integratorKey, v1Url, v1Token }: RunningSandbox): string {
  return JSON.stringify({
    url,
    token,
    integrator_key: integratorKey,
    v1_url: v1Url,
    v1_token: v1Token,
  });
}

function asAdvice({ url, token }: RunningSandbox): string {
  const lines =
    process.platform === 'win32'
      ? [`$env:SUPPA_BASE_URL = "${url}"`, `$env:SUPPA_API_KEY = "${token}"`]
      : [`export SUPPA_BASE_URL=${url}`, `export SUPPA_API_KEY=${token}`];
  return [
    `A sandbox tenant is running at ${url}. Its data is made up, and lasts until Ctrl+C.`,
    '',
    'In another terminal:',
    ...[...lines, 'suppa search-records --entity-name Tasks --limit 5'].map((line) => `  ${line}`),
  ].join('\n');
}

export function sandboxCommand(start: StartSandbox): Runnable {
  return class extends SuppaCommand {
    static override summary = 'Run a stand-in tenant on this machine, with made-up data.';
    static override flags = FLAGS;
    static override examples = [
      'suppa sandbox --rows 10000 --latency 20',
      'suppa sandbox --dialect page-cap,body-cap',
    ];

    async run(): Promise<void> {
      const {
        port,
        rows,
        entities,
        users,
        pages,
        latency,
        dialect = '',
        json,
      } = await this.readFlags(FLAGS);
      const dialects = dialect
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean);
      const sandbox = await start({
        port,
        rows,
        entities,
        users,
        pages,
        latencyMs: latency,
        dialects,
      }).catch((error: unknown) => {
        if (error instanceof RangeError) throw invalidArgument(error.message, 'Correct --dialect.');
        if (!/EADDRINUSE|EACCES/.test(messageOf(error))) throw error;
        throw invalidArgument(
          `Port ${port} is not free.`,
          'Give another --port; 0 picks a free one.',
        );
      });
      const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
      this.io.stdout.write(`${json ? asJson(sandbox) : asAdvice(sandbox)}\n`);
      await stopped;
      await sandbox.close();
    }
  };
}
