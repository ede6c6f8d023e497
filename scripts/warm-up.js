import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

const [SERVER, COMMAND] = ['bin/suppa-mcp-2.js', 'bin/suppa.js'].map((path) => resolve(path));
const call = (name, args) => ({
  method: 'tools/call',
  params: { name: `suppa_${name}`, arguments: args },
});

const REQUESTS = [
  {
    method: 'initialize',
    params: {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'warm-up', version: '1' },
    },
  },
  { method: 'tools/list' },
  call('my_work'),
  call('search_records', { entity_name: 'Deals' }),
  call('update_task', { task_id: 1, title: 'Warm', confirm: true }),
];

/** Runs the programs once on a sandbox, so that their first real start finds a bytecode cache. */
export async function warmUp() {
  const cwd = mkdtempSync(join(tmpdir(), 'suppa-warm-up-'));
  const own = {
    SystemRoot: process.env.SystemRoot,
    SUPPA_MCP_HOME: cwd,
    SUPPA_MCP_NO_UPDATE_CHECK: '1',
  };
  const sandbox = spawn(process.execPath, [COMMAND, 'sandbox', '--port', '0', '--json'], {
    cwd,
    env: own,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exit = once(sandbox, 'exit');
  for await (const line of createInterface({ input: sandbox.stdout })) {
    const { url, token } = JSON.parse(line);
    const options = {
      cwd,
      env: { ...own, SUPPA_BASE_URL: url, SUPPA_API_KEY: token },
      timeout: 30_000,
    };
    const input = REQUESTS.map(
      (request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`,
    ).join('');
    spawnSync(process.execPath, [SERVER], { ...options, input });
    spawnSync(process.execPath, [COMMAND, 'get-task', '--task-id', '1'], options);
    sandbox.kill();
  }
  await exit;
  rmSync(cwd, { recursive: true, force: true });
}
