import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';

/** One `--http --oauth` server on a port of its own. `log` gathers its stderr. */
export async function startReplica(env, cwd) {
  const flags = ['--http', '--oauth', '--port', '0'];
  const child = spawn(process.execPath, [resolve('bin/suppa-mcp-2.js'), ...flags], { env, cwd });
  const log = [];
  const port = await new Promise((listening, failed) => {
    child.once('close', () => failed(new Error(log.join('\n'))));
    createInterface({ input: child.stderr }).on('line', (line) => {
      log.push(line);
      if (line.includes('Listening on')) listening(Number(/:(\d+)\/mcp/.exec(line)[1]));
    });
  });
  const stop = (signal) => child.kill(signal) && once(child, 'exit');
  return { port, log, stop, served: 0 };
}

/** Deals requests out in turn, and passes over a replica that refuses the connection. */
export async function startBalancer() {
  const replicas = [];
  let turn = 0;
  function pass(incoming, body, outgoing, triesLeft) {
    const replica = replicas[turn++ % replicas.length];
    const { method, url: path, headers } = incoming;
    const options = { host: '127.0.0.1', port: replica.port, method, path, headers, agent: false };
    const upstream = request(options, (reply) => {
      replica.served += 1;
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on('error', () => outgoing.destroy()).pipe(outgoing);
    });
    upstream.on('error', ({ code }) => {
      if (code === 'ECONNREFUSED' && triesLeft > 0) pass(incoming, body, outgoing, triesLeft - 1);
      else outgoing.destroy();
    });
    outgoing.once('close', () => upstream.destroy());
    upstream.end(body);
  }
  const server = createServer(async (incoming, outgoing) =>
    pass(incoming, await buffer(incoming), outgoing, 10),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    replicas,
    async stop() {
      await Promise.all(replicas.map((replica) => replica.stop('SIGKILL')));
      server.closeAllConnections();
      server.close();
    },
  };
}
