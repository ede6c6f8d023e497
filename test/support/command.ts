import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { runCommand } from '../../src/main/cli/cli-main.js';
import { listingOf } from './harness.js';
import { childEnv, outcomeOf } from './programs.js';

/** Streams for the command, and what it has written to them once it is done. */
export function ioOf({ env = {}, cwd, input = '', terminal = false }) {
  const stdout = Object.assign(new PassThrough(), { isTTY: terminal });
  const stderr = new PassThrough();
  const written = Promise.all([buffer(stdout), buffer(stderr)]);
  const stdin = Readable.from([Buffer.from(input)]);
  const io = { stdin, stdout, stderr, env: childEnv(env, cwd), cwd: () => cwd, exitCode: 0 };
  async function outcome() {
    stdout.end();
    stderr.end();
    const [bytes, complaints] = await written;
    return { ...outcomeOf(io.exitCode, bytes.toString(), complaints.toString()), bytes };
  }
  return { io, outcome };
}

/**
 * The `suppa` command in this process, which spares a start. Help and plugins, which oclif runs,
 * and whatever depends on the process itself need `run` of programs.ts.
 */
export async function suppaCommand(argv, { env = {}, cwd, ...streams }) {
  const { io, outcome } = ioOf({
    env: { SUPPA_MCP_HOME: `${cwd}/.suppa-mcp`, ...env },
    cwd,
    ...streams,
  });
  const testFolder = process.cwd();
  process.chdir(cwd);
  await runCommand(argv, listingOf(), io).finally(() => process.chdir(testFolder));
  return outcome();
}
