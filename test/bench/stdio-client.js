import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const HELLO = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
};

/** The least that speaks MCP, so that the client's own work is in no figure. */
export async function startServer(args, env) {
  const child = spawn(process.execPath, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  async function ask(method, params) {
    send({ id: (id += 1), method, params });
    return (await lines.next()).value;
  }
  await ask('initialize', HELLO);
  send({ method: 'notifications/initialized' });
  return {
    pid: child.pid,
    ask,
    async call(name, args = {}) {
      const { result } = JSON.parse(
        await ask('tools/call', { name: `suppa_${name}`, arguments: args }),
      );
      if (result.isError) throw new Error(result.content[0].text);
      return result.content.map(({ text }) => text).join('');
    },
    // As a host does, and not by a signal, which would leave Node's compile cache unsaved.
    stop: () => (child.stdin.end(), once(child, 'exit')),
  };
}
