import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

const onPath = ['redis-server', 'valkey-server'].flatMap((name) =>
  process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
);

/** Tests that need it are skipped where there is none. `.ci/run` installs it. */
export const REDIS_SERVER = process.env.REDIS_SERVER ?? onPath.find(existsSync);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A server on loopback that keeps nothing. `settings` are more of its arguments. */
export async function startRedis({ port, settings = [] } = {}) {
  port ??= await freePort();
  const cwd = mkdtempSync(join(tmpdir(), 'suppa-redis-'));
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...settings];
  const child = spawn(REDIS_SERVER, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const ended = once(child, 'close').finally(() => {
    process.off('exit', kill);
    rmSync(cwd, { recursive: true, force: true });
  });
  await new Promise((resolve, reject) => {
    let log = '';
    child.stdout.on('data', (text) => /ready to accept/i.test((log += text)) && resolve());
    ended.then(() => reject(new Error(`Redis did not start:\n${log}`)), reject);
  });
  const stop = async () => {
    kill();
    await ended;
  };
  return { url: `redis://127.0.0.1:${port}`, port, pid: child.pid, stop };
}
