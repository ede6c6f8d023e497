// Starts the server as a host would. It uses nothing that a broken install could lack.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const DEADLINE_MS = 20_000;
const HELLO = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'self-check', version: '1' },
};

/** With none of the user's settings, and with no repair: npm may still be writing the package. */
function startServer(program, home) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('SUPPA_'));
  const env = {
    ...Object.fromEntries(inherited),
    SUPPA_MCP_HOME: home,
    SUPPA_MCP_NO_UPDATE_CHECK: '1',
    SUPPA_MCP_NO_CACHE_REPAIR: '1',
  };
  return spawn(process.execPath, [program], {
    env,
    cwd: home,
    timeout: DEADLINE_MS,
    killSignal: 'SIGKILL',
  });
}

async function countTools(server) {
  const complaint = text(server.stderr);
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  async function ask(request) {
    send(request);
    const { value } = await replies.next();
    if (value === undefined)
      throw new Error(
        `The server did not answer ${request.method}. ${(await complaint).trim().slice(0, 500)}`,
      );
    return JSON.parse(value).result;
  }
  server.stdin.on('error', () => undefined);
  await ask({ id: 1, method: 'initialize', params: HELLO });
  send({ method: 'notifications/initialized' });
  return (await ask({ id: 2, method: 'tools/list' })).tools.length;
}

async function examine(root) {
  const { name, version, bin } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const missing = Object.values(bin).find((path) => !existsSync(join(root, path)));
  if (missing) throw new Error(`${missing} is missing.`);
  const home = mkdtempSync(join(tmpdir(), 'suppa-self-check-'));
  const server = startServer(join(root, bin[name]), home);
  const closed = once(server, 'close');
  try {
    return `self-check ok — v${version}, ${await countTools(server)} tools.`;
  } finally {
    server.stdin.end();
    await closed;
    rmSync(home, { recursive: true, force: true });
  }
}

/** One report, for stderr. It never fails. */
export async function selfCheck(root) {
  const advice = `A host will show this as "Server disconnected" or a timeout. Remove ${root} and run the same npm install or npx command again.`;
  const report = await examine(root).catch(
    (error) => `self-check FAILED. ${error.message}\n${advice}`,
  );
  return `suppa-mcp-2: ${report}\n`;
}
